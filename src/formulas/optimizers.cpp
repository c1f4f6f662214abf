#include "formulas/optimizers.h"

#define NDOPS_KERNEL_FILE "formulas/optimizers.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

/// The state of a weight that gets no gradient fades into the subnormal numbers, which are slow.
template <class V>
V flushed(V state) {
  constexpr double kNegligible = 1e-36;
  return where(abs(state) < kNegligible, V(0), state);
}

template <class V>
V sgdStep(V w, V g, V clip, V decay, V rate) {
  return fma(-rate, fma(decay, w, clip * g), w);
}
NDOPS_MAP_KERNEL(sgdStep, RealTypes, .inputs = 2, .constants = 3, .cost = 2)

template <class V>
std::array<V, 2> momentumStep(V w, V g, V velocity, V clip, V decay, V rate, V momentum) {
  const V next = fma(momentum, velocity, fma(decay, w, clip * g));
  return {fma(-rate, next, w), flushed(next)};
}
NDOPS_MAP_KERNEL(momentumStep, RealTypes, .inputs = 3, .constants = 4, .cost = 2)

template <class V>
std::array<V, 3> adamStep(V w, V g, V m, V v, V clip, V decay, V kept, V rate, V share1, V share2,
                          V unbias, V epsilon) {
  const V slope = fma(decay, w, clip * g);
  const V first = fma(share1, slope - m, m);
  const V second = fma(share2, fma(slope, slope, -v), v);
  const V direction = first / fma(sqrt(second), unbias, epsilon);
  return {fma(-rate, direction, kept * w), flushed(first), flushed(second)};
}
NDOPS_MAP_KERNEL(adamStep, RealTypes, .inputs = 4, .constants = 8, .cost = 4)

NDOPS_END_TARGET_CODE
