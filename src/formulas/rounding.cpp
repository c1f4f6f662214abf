#include "formulas/rounding.h"

#define NDOPS_KERNEL_FILE "formulas/rounding.cpp"
#include "simd/each_target.h"
#include "simd/elementary-inl.h"

NDOPS_BEGIN_TARGET_CODE

NDOPS_MAP_KERNEL(floor, RealTypes)

NDOPS_MAP_KERNEL(ceil, RealTypes)

NDOPS_MAP_KERNEL(trunc, RealTypes)

NDOPS_MAP_KERNEL(rint, RealTypes)

NDOPS_MAP_KERNEL(roundAway, RealTypes)

template <class V>
std::array<V, 3> quantisationGrid(V low, V high, V first, V last) {
  const V step = (high - low) / (last - first);
  const V zero = where(step == 0, first, roundAway(clamp(first - low / step, first, last)));
  return {(first - zero) * step, (last - zero) * step, step};
}
NDOPS_MAP_KERNEL(quantisationGrid, RealTypes, .inputs = 2, .constants = 2, .cost = 3)

template <class V>
V quantise(V x, V low, V high, V step) {
  return where(step == 0, 0, floor((clamp(x, low, high) - low) / step + 0.5) * step + low);
}
NDOPS_MAP_KERNEL(quantise, RealTypes, .inputs = 4, .cost = 2)

template <class V>
V quantiseGradient(V x, V g, V low, V high) {
  return where(x >= low && x <= high, g, 0);
}
NDOPS_MAP_KERNEL(quantiseGradient, RealTypes, .inputs = 4)

NDOPS_END_TARGET_CODE
