#include "formulas/updaters.h"

#define NDOPS_KERNEL_FILE "formulas/updaters.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <class V>
V movingAverage(V average, V sample, V decay) {
  return fma(decay, average, (1 - decay) * sample);
}

template <class V>
V maxOrNan(V a, V b) {
  return where(isNan(a), a, max(a, b));
}

template <class V>
std::array<V, 2> nesterovUpdate(V g, V v, V lr, V momentum) {
  const V carried = momentum * v;
  const V velocity = carried - lr * g;
  return {carried - (1 + momentum) * velocity, velocity};
}
NDOPS_MAP_KERNEL(nesterovUpdate, RealTypes, .inputs = 2, .constants = 2, .cost = 2)

template <class V>
std::array<V, 2> adaGradUpdate(V g, V h, V lr, V epsilon) {
  const V history = fma(g, g, h);
  return {lr * g / (sqrt(history) + epsilon), history};
}
NDOPS_MAP_KERNEL(adaGradUpdate, RealTypes, .inputs = 2, .constants = 2, .cost = 4)

template <class V>
std::array<V, 2> rmsPropUpdate(V g, V s, V lr, V decay, V epsilon) {
  const V second = movingAverage(s, g * g, decay);
  return {lr * g / (sqrt(second) + epsilon), second};
}
NDOPS_MAP_KERNEL(rmsPropUpdate, RealTypes, .inputs = 2, .constants = 3, .cost = 4)

template <class V>
std::array<V, 3> adaDeltaUpdate(V g, V msg, V msdx, V decay, V epsilon) {
  const V second = movingAverage(msg, g * g, decay);
  const V update = g * (sqrt(msdx + epsilon) / sqrt(second + epsilon));
  return {update, second, movingAverage(msdx, update * update, decay)};
}
NDOPS_MAP_KERNEL(adaDeltaUpdate, RealTypes, .inputs = 3, .constants = 2, .cost = 6)

template <class V>
std::array<V, 3> adamUpdate(V g, V v, V m, V step, V beta1, V beta2, V epsilon) {
  const V first = movingAverage(m, g, beta1);
  const V second = movingAverage(v, g * g, beta2);
  return {step * first / (sqrt(second) + epsilon), second, first};
}
NDOPS_MAP_KERNEL(adamUpdate, RealTypes, .inputs = 3, .constants = 4, .cost = 4)

template <class V>
std::array<V, 3> nadamUpdate(V g, V v, V m, V step, V beta1, V beta2, V epsilon) {
  const V first = movingAverage(m, g, beta1);
  const V second = movingAverage(v, g * g, beta2);
  return {step * movingAverage(first, g, beta1) / (sqrt(second) + epsilon), second, first};
}
NDOPS_MAP_KERNEL(nadamUpdate, RealTypes, .inputs = 3, .constants = 4, .cost = 4)

template <class V>
std::array<V, 3> adaBeliefUpdate(V g, V s, V m, V step, V beta1, V beta2, V epsilon) {
  const V first = movingAverage(m, g, beta1);
  const V second = movingAverage(s, (g - first) * (g - first), beta2) + epsilon;
  return {step * first / (sqrt(second) + epsilon), second, first};
}
NDOPS_MAP_KERNEL(adaBeliefUpdate, RealTypes, .inputs = 3, .constants = 4, .cost = 4)

template <class V>
std::array<V, 4> amsGradUpdate(V g, V v, V m, V h, V step, V beta1, V beta2, V epsilon) {
  const V first = movingAverage(m, g, beta1);
  const V second = movingAverage(v, g * g, beta2);
  const V largest = maxOrNan(h, second);
  return {step * first / (sqrt(largest) + epsilon), second, first, largest};
}
NDOPS_MAP_KERNEL(amsGradUpdate, RealTypes, .inputs = 4, .constants = 4, .cost = 4)

template <class V>
std::array<V, 3> adaMaxUpdate(V g, V u, V m, V step, V beta1, V beta2) {
  constexpr double kLeastNorm = 1e-32;
  const V first = movingAverage(m, g, beta1);
  const V norm = maxOrNan(beta2 * u, abs(g)) + kLeastNorm;
  return {step * first / norm, norm, first};
}
NDOPS_MAP_KERNEL(adaMaxUpdate, RealTypes, .inputs = 3, .constants = 3, .cost = 3)

template <class V>
V descend(V x, V g, V lr, V lrRest) {
  const V rough = fma(-lr, g, x);
  return where(abs(rough) < kInfinity<double>, fma(-lrRest, g, rough), rough);
}
NDOPS_MAP_KERNEL(descend, RealTypes, .inputs = 2, .constants = 2)

template <class V>
V adaptGain(V gain, V gradient, V increment, V rise, V decay, V least) {
  const V zero = 0;
  const auto signsDiffer =
      (gradient > zero) != (increment > zero) || (gradient < zero) != (increment < zero);
  return max(least, V(where(signsDiffer, gain + rise, gain * decay)));
}
NDOPS_MAP_KERNEL(adaptGain, ComputeTypes, .inputs = 3, .constants = 3, .cost = 2)

NDOPS_END_TARGET_CODE
