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

NDOPS_END_TARGET_CODE
