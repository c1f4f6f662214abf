#include "formulas/activations.h"

#define NDOPS_KERNEL_FILE "formulas/activations.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

constexpr double kSeluScale = 1.0507009873554804934;
constexpr double kSeluAlpha = 1.6732632423543772848;

// libnd4j has these in float32 whatever the data.
constexpr float kHardSigmoidSlope = 0.2F;
constexpr float kRationalScale = 1.7159F;
constexpr float kRationalQuartic = 1.41645F;

/// The approximation is kRationalScale (1 - 1 / (1 + rest)).
template <class V>
struct RationalTanh {
  // Past this the function is flat to the last bit, and further on u⁴ would overflow.
  static constexpr double kFlat = 1e9;

  HWY_INLINE explicit RationalTanh(V x)
      : u(min(V(kFlat), 2.0 / 3 * abs(x))), rest(u + u * u * (1 + kRationalQuartic * u * u)) {}

  V u;
  V rest;
};

template <class V>
V relu(V x, V cutoff) {
  return max(cutoff, x);
}
NDOPS_MAP_KERNEL(relu, ComputeTypes, .constants = 1)

template <class V>
V relu6(V x, V cutoff) {
  return clamp(x, cutoff, 6);
}
NDOPS_MAP_KERNEL(relu6, ComputeTypes, .constants = 1)

template <class V>
V relu6Gradient(V x, V g, V cutoff) {
  return where(x > cutoff && x < 6, g, 0);
}
NDOPS_MAP_KERNEL(relu6Gradient, RealTypes, .inputs = 2, .constants = 1)

template <class V>
V thresholdedRelu(V x, V theta) {
  return where(x > theta, x, 0);
}
NDOPS_MAP_KERNEL(thresholdedRelu, RealTypes, .constants = 1)

template <class V>
V thresholdGradient(V x, V g, V theta) {
  return where(x > theta, g, 0);
}
NDOPS_MAP_KERNEL(thresholdGradient, RealTypes, .inputs = 2, .constants = 1)

template <class V>
V leakyRelu(V x, V alpha) {
  return where(x < V(0), V(alpha * x), x);
}
NDOPS_MAP_KERNEL(leakyRelu, ComputeTypes, .inputs = 2)

template <class V>
V leakyReluGradient(V x, V g, V alpha) {
  return where(x < 0, alpha * g, g);
}
NDOPS_MAP_KERNEL(leakyReluGradient, RealTypes, .inputs = 3)

template <class V>
V leakyReluAlphaGradient(V x, V g) {
  return where(x < 0, g * x, 0);
}
NDOPS_MAP_KERNEL(leakyReluAlphaGradient, RealTypes, .inputs = 2)

template <class V>
std::array<V, 2> crelu(V x) {
  return {max(V(0), x), max(V(0), -x)};
}
NDOPS_MAP_KERNEL(crelu, RealTypes)

template <class V>
V creluGradient(V x, V positiveG, V negativeG) {
  return where(x > 0, positiveG, where(x < 0, -negativeG, 0));
}
NDOPS_MAP_KERNEL(creluGradient, RealTypes, .inputs = 3)

template <class V>
V elu(V x, V alpha) {
  return where(x < 0, alpha * expm1OfNegative(x), x);
}
NDOPS_MAP_KERNEL(elu, RealTypes, .constants = 1, .cost = 3)

template <class V>
V eluGradient(V x, V g, V alpha) {
  return where(x >= 0, g, g * alpha * exp(x));
}
NDOPS_MAP_KERNEL(eluGradient, RealTypes, .inputs = 2, .constants = 1, .cost = 3)

template <class V>
V selu(V x) {
  return where(x < 0, kSeluScale * kSeluAlpha * expm1OfNegative(x), kSeluScale * x);
}
NDOPS_MAP_KERNEL(selu, RealTypes, .cost = 3)

template <class V>
V seluGradient(V x, V g) {
  return g * where(x > 0, kSeluScale, kSeluScale * kSeluAlpha * exp(x));
}
NDOPS_MAP_KERNEL(seluGradient, RealTypes, .inputs = 2, .cost = 3)

NDOPS_MAP_KERNEL(sigmoid, RealTypes, .cost = 4)

template <class V>
V sigmoidGradient(V x, V g) {
  // Unlike s (1 - s), this keeps its digits where s rounds to 1.
  const V e = expOfNegative(-abs(x));
  return g * (e / ((1 + e) * (1 + e)));
}
NDOPS_MAP_KERNEL(sigmoidGradient, RealTypes, .inputs = 2, .cost = 4)

template <class V>
V hardSigmoid(V x) {
  return clamp(kHardSigmoidSlope * x + 0.5, 0, 1);
}
NDOPS_MAP_KERNEL(hardSigmoid, RealTypes)

template <class V>
V hardSigmoidGradient(V x, V g) {
  return where(abs(x) > 2.5, 0, kHardSigmoidSlope * g);
}
NDOPS_MAP_KERNEL(hardSigmoidGradient, RealTypes, .inputs = 2)

NDOPS_MAP_KERNEL(tanh, RealTypes, .cost = 4)

template <class V>
V tanhGradient(V x, V g) {
  return 4 * sigmoidGradient(2 * x, g);
}
NDOPS_MAP_KERNEL(tanhGradient, RealTypes, .inputs = 2, .cost = 4)

template <class V>
V hardTanh(V x) {
  return clamp(x, -1, 1);
}
NDOPS_MAP_KERNEL(hardTanh, RealTypes)

template <class V>
V hardTanhGradient(V x, V g) {
  return g * where(abs(x) <= 1, 1, 0);
}
NDOPS_MAP_KERNEL(hardTanhGradient, RealTypes, .inputs = 2)

template <class V>
V rationalTanh(V x) {
  const V rest = RationalTanh<V>(x).rest;
  return copySign(kRationalScale * (rest / (1 + rest)), x);
}
NDOPS_MAP_KERNEL(rationalTanh, RealTypes, .cost = 2)

template <class V>
V rationalTanhGradient(V x, V g) {
  const RationalTanh<V> t(x);
  const V slope = 1 + 2 * t.u + 4 * kRationalQuartic * t.u * t.u * t.u;
  return g * (kRationalScale * 2.0 / 3 * slope / (1 + t.rest) / (1 + t.rest));
}
NDOPS_MAP_KERNEL(rationalTanhGradient, RealTypes, .inputs = 2, .cost = 2)

template <class V>
V rectifiedTanh(V x) {
  return tanh(max(V(0), x));
}
NDOPS_MAP_KERNEL(rectifiedTanh, RealTypes, .cost = 4)

template <class V>
V rectifiedTanhGradient(V x, V g) {
  return where(x > 0, tanhGradient(x, g), 0);
}
NDOPS_MAP_KERNEL(rectifiedTanhGradient, RealTypes, .inputs = 2, .cost = 4)

NDOPS_MAP_KERNEL(softplus, RealTypes, .cost = 6)

template <class V>
V softplusGradient(V x, V g) {
  return g * sigmoid(x);
}
NDOPS_MAP_KERNEL(softplusGradient, RealTypes, .inputs = 2, .cost = 4)

template <class V>
V softsign(V x) {
  return where(abs(x) == kInfinity<LaneOf<V>>, copySign(V(1), x), x / (1 + abs(x)));
}
NDOPS_MAP_KERNEL(softsign, RealTypes)

template <class V>
V softsignGradient(V x, V g) {
  return g / ((1 + abs(x)) * (1 + abs(x)));
}
NDOPS_MAP_KERNEL(softsignGradient, RealTypes, .inputs = 2)

template <class V>
V cube(V x) {
  return x * x * x;
}
NDOPS_MAP_KERNEL(cube, ComputeTypes)

template <class V>
V cubeGradient(V x, V g) {
  return 3 * x * x * g;
}
NDOPS_MAP_KERNEL(cubeGradient, RealTypes, .inputs = 2)

NDOPS_END_TARGET_CODE
