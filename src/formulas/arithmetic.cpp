#include "formulas/arithmetic.h"

#define NDOPS_KERNEL_FILE "formulas/arithmetic.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <class V>
V add(V x, V y) {
  return x + y;
}
NDOPS_MAP_KERNEL(add, ComputeTypes, .inputs = 2)

template <class V>
V subtract(V x, V y) {
  return x - y;
}
NDOPS_MAP_KERNEL(subtract, ComputeTypes, .inputs = 2)

template <class V>
V multiply(V x, V y) {
  return x * y;
}
NDOPS_MAP_KERNEL(multiply, ComputeTypes, .inputs = 2)

template <class V>
V negate(V x) {
  return -x;
}
NDOPS_MAP_KERNEL(negate, ComputeTypes)

NDOPS_MAP_KERNEL(abs, ComputeTypes)

template <class V>
V square(V x) {
  return x * x;
}
NDOPS_MAP_KERNEL(square, ComputeTypes)

template <class V>
V quotient(V x, V y) {
  return x / y;
}
NDOPS_MAP_KERNEL(quotient, RealTypes, .inputs = 2)

NDOPS_MAP_KERNEL(sqrt, RealTypes, .cost = 2)

template <class V>
V scale(V x, V factor) {
  return x * factor;
}
NDOPS_MAP_KERNEL(scale, RealTypes, .constants = 1)

template <class V>
V addScaled(V x, V y, V factor) {
  return fma(y, factor, x);
}
NDOPS_MAP_KERNEL(addScaled, RealTypes, .inputs = 2, .constants = 1)

template <class V>
V sign(V x) {
  return where(x > 0, V(1), where(x < V(0), V(-1), V(0)));
}
NDOPS_MAP_KERNEL(sign, ComputeTypes)

template <class V>
V squaredDifference(V x, V y) {
  return square<V>(x - y);
}
NDOPS_MAP_KERNEL(squaredDifference, ComputeTypes, .inputs = 2)

template <class V>
V reciprocal(V x) {
  return 1 / x;
}
NDOPS_MAP_KERNEL(reciprocal, RealTypes)

template <class V>
V rsqrt(V x) {
  return 1 / sqrt(x);
}
NDOPS_MAP_KERNEL(rsqrt, RealTypes, .cost = 3)

template <class V>
V affine(V x, V factor, V offset) {
  return fma(x, factor, offset);
}
NDOPS_MAP_KERNEL(affine, RealTypes, .constants = 2)

template <class V>
V absGradient(V x, V g) {
  return g * sign(x);
}
NDOPS_MAP_KERNEL(absGradient, RealTypes, .inputs = 2)

template <class V>
V squareGradient(V x, V g) {
  return 2 * x * g;
}
NDOPS_MAP_KERNEL(squareGradient, RealTypes, .inputs = 2)

template <class V>
V reciprocalGradient(V x, V g) {
  return -g / x / x;
}
NDOPS_MAP_KERNEL(reciprocalGradient, RealTypes, .inputs = 2, .cost = 2)

template <class V>
V sqrtGradient(V x, V g) {
  return 0.5 * g / sqrt(x);
}
NDOPS_MAP_KERNEL(sqrtGradient, RealTypes, .inputs = 2, .cost = 3)

template <class V>
V rsqrtGradient(V x, V g) {
  return -0.5 * g / x / sqrt(x);
}
NDOPS_MAP_KERNEL(rsqrtGradient, RealTypes, .inputs = 2, .cost = 4)

template <class V>
std::array<V, 2> productGradients(V x, V y, V g) {
  return {g * y, g * x};
}
NDOPS_MAP_KERNEL(productGradients, RealTypes, .inputs = 3)

template <class V>
std::array<V, 2> squaredDifferenceGradients(V x, V y, V g) {
  const V ofX = 2 * g * (x - y);
  return {ofX, -ofX};
}
NDOPS_MAP_KERNEL(squaredDifferenceGradients, RealTypes, .inputs = 3)

template <class V>
V timesOneMinus(V x) {
  return x * (1 - x);
}
NDOPS_MAP_KERNEL(timesOneMinus, ComputeTypes)

template <class V>
V timesOneMinusGradient(V x, V g) {
  return g * (1 - 2 * x);
}
NDOPS_MAP_KERNEL(timesOneMinusGradient, RealTypes, .inputs = 2)

NDOPS_END_TARGET_CODE
