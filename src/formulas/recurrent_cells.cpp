#include "formulas/recurrent_cells.h"

#define NDOPS_KERNEL_FILE "formulas/recurrent_cells.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <class V>
V biasedGate(V sum, V bias) {
  return sigmoid(sum + bias);
}
NDOPS_MAP_KERNEL(biasedGate, RealTypes, .inputs = 2, .cost = 4)

template <class V>
V gatedBlend(V gate, V a, V b) {
  return gate * a + (1 - gate) * b;
}
NDOPS_MAP_KERNEL(gatedBlend, RealTypes, .inputs = 3)

template <class V>
V gatedSum(V gate, V a, V b) {
  return gate * a + b;
}
NDOPS_MAP_KERNEL(gatedSum, RealTypes, .inputs = 3)

template <class V>
std::array<V, 2> gatedBlendGradient(V gate, V a, V b, V g) {
  return {g * (1 - gate), g * (a - b) * gate * (1 - gate)};
}
NDOPS_MAP_KERNEL(gatedBlendGradient, RealTypes, .inputs = 4, .cost = 2)

template <class V>
V sruOutput(V gate, V c, V x, V mask) {
  return gatedBlend(gate, tanh(c) * mask, x);
}
NDOPS_MAP_KERNEL(sruOutput, RealTypes, .inputs = 4, .cost = 5)

template <class V>
std::array<V, 3> sruOutputGradient(V gate, V c, V x, V mask, V g) {
  const V squashed = tanh(c);
  const std::array<V, 2> blend = gatedBlendGradient(gate, squashed * mask, x, g);
  return {blend[0], blend[1], g * gate * mask * (1 - squashed * squashed)};
}
NDOPS_MAP_KERNEL(sruOutputGradient, RealTypes, .inputs = 5, .cost = 6)

NDOPS_END_TARGET_CODE
