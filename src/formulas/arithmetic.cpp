#include "formulas/arithmetic.h"

#define NDOPS_KERNEL_FILE "formulas/arithmetic.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <class V>
V multiply(V x, V y) {
  return x * y;
}
NDOPS_MAP_KERNEL(multiply, ComputeTypes, .inputs = 2)

NDOPS_MAP_KERNEL(abs, ComputeTypes)

NDOPS_END_TARGET_CODE
