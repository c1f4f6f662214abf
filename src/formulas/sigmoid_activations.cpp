#include "formulas/sigmoid_activations.h"

#define NDOPS_KERNEL_FILE "formulas/sigmoid_activations.cpp"
#include "simd/each_target.h"
#include "simd/elementary-inl.h"

NDOPS_BEGIN_TARGET_CODE

/// The sigmoid and its slope, from one exponential.
template <class V>
struct Logistic {
  HWY_INLINE explicit Logistic(V x) {
    const V e = expOfNegative(-abs(x));
    const V larger = 1 / (1 + e);
    value = where(x < 0, e * larger, larger);
    slope = e * larger * larger;
  }

  V value;
  V slope;
};

template <class V>
V swish(V x, V beta) {
  return gated(x, sigmoid(beta * x));
}
NDOPS_MAP_KERNEL(swish, RealTypes, .constants = 1, .cost = 4)

template <class V>
V swishGradient(V x, V g, V beta) {
  const Logistic<V> gate(beta * x);
  return g * (gate.value + gated(beta * x, gate.slope));
}
NDOPS_MAP_KERNEL(swishGradient, RealTypes, .inputs = 2, .constants = 1, .cost = 5)

// (1 + tanh u) / 2 is sigmoid(2u), and these are the coefficients of 2u.
constexpr double kGeluLinear = 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
constexpr double kGeluCubic = 0.044715 * kGeluLinear;

template <class V>
V tanhGelu(V x) {
  return gated(x, sigmoid(x * fma(x * x, kGeluCubic, kGeluLinear)));
}
NDOPS_MAP_KERNEL(tanhGelu, RealTypes, .cost = 5)

template <class V>
V tanhGeluGradient(V x, V g) {
  const Logistic<V> gate(x * fma(x * x, kGeluCubic, kGeluLinear));
  return g * (gate.value + gated(x * fma(x * x, 3 * kGeluCubic, kGeluLinear), gate.slope));
}
NDOPS_MAP_KERNEL(tanhGeluGradient, RealTypes, .inputs = 2, .cost = 6)

/// tanh(softplus(x)) is n / (n + 2), where n = e^x (e^x + 2).
template <class V>
struct MishGate {
  // Past this the gate is 1 to the last bit, and further on n would overflow.
  static constexpr double kOpen = 21;

  HWY_INLINE explicit MishGate(V x) : e(exp(min(V(kOpen), x))), n(e * (e + 2)) {}

  V e;
  V n;
};

template <class V>
V mish(V x) {
  const V n = MishGate<V>(x).n;
  return gated(x, n / (n + 2));
}
NDOPS_MAP_KERNEL(mish, RealTypes, .cost = 5)

template <class V>
V mishGradient(V x, V g) {
  const MishGate<V> gate(x);
  const V inverse = 1 / (gate.n + 2);
  const V slope = 4 * gate.e * (gate.e + 1) * inverse * inverse;
  return g * where(x > MishGate<V>::kOpen, 1, gate.n * inverse + gated(x, slope));
}
NDOPS_MAP_KERNEL(mishGradient, RealTypes, .inputs = 2, .cost = 6)

template <class V>
V logSigmoid(V x) {
  return -softplus(-x);
}
NDOPS_MAP_KERNEL(logSigmoid, RealTypes, .cost = 6)

template <class V>
V logSigmoidGradient(V x, V g) {
  return g * sigmoid(-x);
}
NDOPS_MAP_KERNEL(logSigmoidGradient, RealTypes, .inputs = 2, .cost = 4)

template <class V>
V scaledTanh(V x, V alpha, V beta) {
  return alpha * tanh(beta * x);
}
NDOPS_MAP_KERNEL(scaledTanh, RealTypes, .constants = 2, .cost = 4)

template <class V>
V scaledTanhGradient(V x, V g, V alpha, V beta) {
  return g * (4 * alpha * beta * Logistic<V>(2 * beta * x).slope);
}
NDOPS_MAP_KERNEL(scaledTanhGradient, RealTypes, .inputs = 2, .constants = 2, .cost = 4)

NDOPS_END_TARGET_CODE
