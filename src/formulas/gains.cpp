#include "formulas/gains.h"

#define NDOPS_KERNEL_FILE "formulas/gains.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <class V>
V adaptGain(V gain, V gradient, V increment, V rise, V decay, V least) {
  const V zero = 0;
  const auto signsDiffer =
      (gradient > zero) != (increment > zero) || (gradient < zero) != (increment < zero);
  return max(least, V(where(signsDiffer, gain + rise, gain * decay)));
}
NDOPS_MAP_KERNEL(adaptGain, ComputeTypes, .inputs = 3, .constants = 3, .cost = 2)

NDOPS_END_TARGET_CODE
