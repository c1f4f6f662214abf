#include "formulas/distributions.h"

#define NDOPS_KERNEL_FILE "formulas/distributions.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <class V>
V uniformDraw(V u, V low, V width) {
  return low + u * width;
}
NDOPS_MAP_KERNEL(uniformDraw, RealTypes, .constants = 2)

template <class V>
V bernoulliDraw(V u, V p) {
  return where(u <= p, 1, 0);
}
NDOPS_MAP_KERNEL(bernoulliDraw, RealTypes, .inputs = 2)

template <class V>
V exponentialDraw(V u, V least, V rate) {
  return (0 - log(max(u, least))) / rate;
}
NDOPS_MAP_KERNEL(exponentialDraw, RealTypes, .constants = 2, .cost = 5)

template <class V>
V exponentialQuantile(V u, V rate) {
  return -log1p(-u) / rate;
}
NDOPS_MAP_KERNEL(exponentialQuantile, RealTypes, .constants = 1, .cost = 5)

template <class V>
V exponentialAtRate(V x, V rate) {
  return max(x, 0) / rate;
}
NDOPS_MAP_KERNEL(exponentialAtRate, RealTypes, .constants = 1)

template <class V>
V gumbelDraw(V u) {
  return -log(-log(u));
}
NDOPS_MAP_KERNEL(gumbelDraw, RealTypes, .cost = 8)

/// The Taylor series in x² of cos(x) for `power` 0, and of sin(x) / x for `power` 1. It is as
/// accurate as T for |x| <= pi / 2.
template <class T>
consteval auto sineCosineSeries(int power) {
  std::array<double, sizeof(T) == sizeof(float) ? 7 : 11> series{};
  double term = 1;
  for (double& coefficient : series) {
    coefficient = term;
    term /= -(power + 1.0) * (power + 2.0);
    power += 2;
  }
  return series;
}

/// Box and Muller's transform, with libnd4j's lower limit on both draws.
template <class V>
std::array<V, 2> normalDraws(V u, V v, V mean, V deviation) {
  using T = LaneOf<V>;
  constexpr auto kLeast = static_cast<T>(1e-5);
  constexpr auto kCosine = sineCosineSeries<T>(0);
  constexpr auto kSine = sineCosineSeries<T>(1);

  const V radius = sqrt(-2 * log(uniformDraw<V>(u, kLeast, 1 - kLeast)));
  const V turns = uniformDraw<V>(v, kLeast, 1 - kLeast);

  // Reduces the angle to [-pi/2, pi/2]. Each half turn that is taken off flips both signs.
  const V halfTurns = (2 * turns + kRounder<T>)-kRounder<T>;
  const V angle = (2 * turns - halfTurns) * std::numbers::pi;
  const V length = where(halfTurns == 1, -radius, radius) * deviation;
  return {length * polynomial(angle * angle, kCosine) + mean,
          length * angle * polynomial(angle * angle, kSine) + mean};
}
NDOPS_MAP_KERNEL(normalDraws, RealTypes, .inputs = 2, .constants = 2, .cost = 10)

template <class V>
V mergeDraw(V u, V x, V y, V p) {
  return where(u <= p, y, x);
}
NDOPS_MAP_KERNEL(mergeDraw, RealTypes, .inputs = 3, .constants = 1)

template <class V>
V dropoutDraw(V u, V x, V threshold, V divisor) {
  return where(u < threshold, x / divisor, 0);
}
NDOPS_MAP_KERNEL(dropoutDraw, RealTypes, .inputs = 2, .constants = 2)

template <class V>
V affineDropoutDraw(V u, V x, V threshold, V a, V b, V c) {
  return where(u < threshold, a * x + b, c);
}
NDOPS_MAP_KERNEL(affineDropoutDraw, RealTypes, .inputs = 2, .constants = 4)

NDOPS_END_TARGET_CODE
