#include "formulas/quantisation.h"

#define NDOPS_KERNEL_FILE "formulas/quantisation.cpp"
#include "simd/each_target.h"
#include "simd/elementary-inl.h"

NDOPS_BEGIN_TARGET_CODE

template <class V>
V toLevel(V x, V scale, V zeroPoint, V lowest, V highest) {
  return clamp(rint(x / scale) + zeroPoint, lowest, highest);
}
NDOPS_MAP_KERNEL(toLevel, RealTypes, .inputs = 3, .constants = 2, .cost = 2)

template <class V>
V fromLevel(V level, V scale, V zeroPoint) {
  return (level - zeroPoint) * scale;
}
NDOPS_MAP_KERNEL(fromLevel, RealTypes, .inputs = 3)

template <class V>
V rescaleLevel(V sum, V factor, V zeroPoint) {
  return rint(sum * factor) + zeroPoint;
}
NDOPS_MAP_KERNEL(rescaleLevel, TypeList<float>, .inputs = 3)

NDOPS_END_TARGET_CODE
