#include "formulas/exp_log.h"

#define NDOPS_KERNEL_FILE "formulas/exp_log.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

NDOPS_MAP_KERNEL(exp, RealTypes, .cost = 4)

NDOPS_MAP_KERNEL(expm1, RealTypes, .cost = 4)

NDOPS_MAP_KERNEL(log, RealTypes, .cost = 4)

NDOPS_MAP_KERNEL(log1p, RealTypes, .cost = 4)

NDOPS_END_TARGET_CODE
