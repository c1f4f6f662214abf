#include "formulas/exp_log.h"

#define NDOPS_KERNEL_FILE "formulas/exp_log.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

NDOPS_MAP_KERNEL(exp, RealTypes, .cost = 4)

NDOPS_MAP_KERNEL(expm1, RealTypes, .cost = 4)

NDOPS_MAP_KERNEL(log, RealTypes, .cost = 4)

NDOPS_MAP_KERNEL(log1p, RealTypes, .cost = 4)

template <class V>
V logToBase(V x, V base) {
  return log(x) / log(base);
}
NDOPS_MAP_KERNEL(logToBase, RealTypes, .inputs = 2, .cost = 9)

template <class V>
V expGradient(V x, V g) {
  return g * exp(x);
}
NDOPS_MAP_KERNEL(expGradient, RealTypes, .inputs = 2, .cost = 4)

template <class V>
V logGradient(V x, V g) {
  return g / x;
}
NDOPS_MAP_KERNEL(logGradient, RealTypes, .inputs = 2)

template <class V>
V log1pGradient(V x, V g) {
  return g / (1 + x);
}
NDOPS_MAP_KERNEL(log1pGradient, RealTypes, .inputs = 2)

template <class V>
std::array<V, 2> logToBaseGradients(V x, V base, V g) {
  const V logBase = log(base);
  return {g / (x * logBase), -g * log(x) / (base * logBase * logBase)};
}
NDOPS_MAP_KERNEL(logToBaseGradients, RealTypes, .inputs = 3, .cost = 10)

NDOPS_END_TARGET_CODE
