#include "formulas/rectifiers.h"

#define NDOPS_KERNEL_FILE "formulas/rectifiers.cpp"
#include "simd/each_target.h"
#include "simd/elementary-inl.h"

NDOPS_BEGIN_TARGET_CODE

template <class V>
V hardSwish(V x) {
  return gated(x, clamp((x + 3) * (1.0 / 6), 0, 1));
}
NDOPS_MAP_KERNEL(hardSwish, RealTypes)

template <class V>
V hardSwishGradient(V x, V g) {
  return where(x <= -3, 0, where(x >= 3, g, g * fma(x, 1.0 / 3, 0.5)));
}
NDOPS_MAP_KERNEL(hardSwishGradient, RealTypes, .inputs = 2)

template <class V>
V celu(V x, V alpha) {
  return where(x < 0, alpha * expm1(x / alpha), x);
}
NDOPS_MAP_KERNEL(celu, RealTypes, .constants = 1, .cost = 4)

template <class V>
V celuGradient(V x, V g, V alpha) {
  return where(x >= 0, g, g * exp(x / alpha));
}
NDOPS_MAP_KERNEL(celuGradient, RealTypes, .inputs = 2, .constants = 1, .cost = 4)

NDOPS_END_TARGET_CODE
