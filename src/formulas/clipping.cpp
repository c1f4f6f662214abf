#include "formulas/clipping.h"

#define NDOPS_KERNEL_FILE "formulas/clipping.cpp"
#include "simd/each_target.h"
#include "simd/elementary-inl.h"

NDOPS_BEGIN_TARGET_CODE

template <class V>
V clip(V x, V low, V high) {
  return clamp(x, low, high);
}
NDOPS_MAP_KERNEL(clip, ComputeTypes, .inputs = 3)

template <class V>
V clipGradient(V x, V g, V low, V high) {
  return where(x < low || x > high, 0, g);
}
NDOPS_MAP_KERNEL(clipGradient, RealTypes, .inputs = 4)

template <class V>
V gradientWhereLess(V g, V a, V b) {
  return where(a < b, g, 0);
}
NDOPS_MAP_KERNEL(gradientWhereLess, RealTypes, .inputs = 3)

template <class V>
V weightedPair(V x, V g, V weightOfX, V weightOfG) {
  return x * weightOfX + g * weightOfG;
}
NDOPS_MAP_KERNEL(weightedPair, RealTypes, .inputs = 2, .constants = 2)

template <class V>
V clipFactor(V sumOfSquares, V limit, V divisor) {
  const V norm = sqrt(sumOfSquares) / divisor;
  return where(norm > limit, limit / norm, 1);
}
NDOPS_MAP_KERNEL(clipFactor, RealTypes, .constants = 2)

template <class V>
V clipByNormGradient(V x, V g, V sumOfSquares, V sumOfProducts, V limit, V divisor) {
  const V norm = sqrt(sumOfSquares) / divisor;
  return where(norm > limit, limit / norm * (g - x * (sumOfProducts / sumOfSquares)), g);
}
NDOPS_MAP_KERNEL(clipByNormGradient, RealTypes, .inputs = 4, .constants = 2, .cost = 3)

template <class V>
V clipInUnits(V x, V sumOfSquares, V unit, V limit, V divisor) {
  const V norm = sqrt(sumOfSquares) / divisor;
  return where(norm > limit / unit, x / unit / norm * limit, x);
}
NDOPS_MAP_KERNEL(clipInUnits, RealTypes, .inputs = 3, .constants = 2, .cost = 8)

template <class V>
V clipInUnitsGradient(V x, V g, V sumOfSquares, V sumOfProducts, V unit, V limit, V divisor) {
  return clipByNormGradient(x, g, sumOfSquares, sumOfProducts, limit / unit, divisor);
}
NDOPS_MAP_KERNEL(clipInUnitsGradient, RealTypes, .inputs = 5, .constants = 2, .cost = 8)

template <class V>
V gapToRange(V x, V low, V high) {
  // In this order, a NaN in x passes through.
  return max(V(0), max(x - high, low - x));
}
NDOPS_MAP_KERNEL(gapToRange, RealTypes, .inputs = 3)

template <class V>
V stabilise(V x, V factor) {
  constexpr double kLimit = 3.79297773665;
  return where(abs(factor * x) > kLimit, copySign(V(kLimit), factor * x) / factor, x);
}
NDOPS_MAP_KERNEL(stabilise, RealTypes, .constants = 1, .cost = 2)

template <class V>
V stabiliseHalf(V x) {
  return where(x <= 0, 0x1p-14, x);
}
NDOPS_MAP_KERNEL(stabiliseHalf, RealTypes)

template <class V>
V setRange(V x, V low, V high) {
  const V moved = where(low == 0 && high == 1, floor(sigmoid(x)), floor(x * (high - low)) + low);
  return where(x >= low && x <= high, x, clamp(moved, low, high));
}
NDOPS_MAP_KERNEL(setRange, RealTypes, .constants = 2, .cost = 5)

NDOPS_END_TARGET_CODE
