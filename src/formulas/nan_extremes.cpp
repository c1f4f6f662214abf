#include "formulas/nan_extremes.h"

#define NDOPS_KERNEL_FILE "formulas/nan_extremes.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <class V>
V largerOrNan(V x, V y) {
  return where(isNan(x), x, max(x, y));
}
NDOPS_MAP_KERNEL(largerOrNan, RealTypes, .inputs = 2)

template <class V>
V smallerOrNan(V x, V y) {
  return where(isNan(x), x, min(x, y));
}
NDOPS_MAP_KERNEL(smallerOrNan, RealTypes, .inputs = 2)

NDOPS_END_TARGET_CODE
