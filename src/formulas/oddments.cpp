#include "formulas/oddments.h"

#define NDOPS_KERNEL_FILE "formulas/oddments.cpp"
#include "simd/each_target.h"
#include "simd/elementary-inl.h"

NDOPS_BEGIN_TARGET_CODE

template <class V>
V timesOneMinus(V x) {
  return x * (1 - x);
}
NDOPS_MAP_KERNEL(timesOneMinus, ComputeTypes)

template <class V>
V timesOneMinusGradient(V x, V g) {
  return g * (1 - 2 * x);
}
NDOPS_MAP_KERNEL(timesOneMinusGradient, RealTypes, .inputs = 2)

template <class V>
auto hasLargerMagnitude(V x, V y) {
  if constexpr (kIsIntegral<V>) {
    using Magnitude = std::make_unsigned_t<V>;
    return static_cast<Magnitude>(abs(x)) > static_cast<Magnitude>(abs(y));
  } else {
    return abs(x) > abs(y);
  }
}

template <class V>
V largerMagnitude(V x, V y) {
  return where(hasLargerMagnitude(x, y), x, y);
}
NDOPS_MAP_KERNEL(largerMagnitude, ComputeTypes, .inputs = 2)

template <class V>
V smallerMagnitude(V x, V y) {
  return where(hasLargerMagnitude(y, x), x, y);
}
NDOPS_MAP_KERNEL(smallerMagnitude, ComputeTypes, .inputs = 2)

template <class V>
std::array<V, 2> largerMagnitudeGradients(V x, V y, V g) {
  const auto takesX = hasLargerMagnitude(x, y);
  return {where(takesX, g, 0), where(takesX, 0, g)};
}
NDOPS_MAP_KERNEL(largerMagnitudeGradients, RealTypes, .inputs = 3)

template <class V>
std::array<V, 2> smallerMagnitudeGradients(V x, V y, V g) {
  return largerMagnitudeGradients(y, x, g);
}
NDOPS_MAP_KERNEL(smallerMagnitudeGradients, RealTypes, .inputs = 3)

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

template <class V>
V smoothLabel(V x, V amount) {
  return x * (1 - amount) + 0.5 * amount;
}
NDOPS_MAP_KERNEL(smoothLabel, RealTypes, .inputs = 2)

template <class V>
V replaceNan(V x, V y) {
  return where(isNan(x), y, x);
}
NDOPS_MAP_KERNEL(replaceNan, RealTypes, .inputs = 2)

template <class V>
V relativeError(V x, V y) {
  return where(x == 0 && y == 0, 0, abs(x - y) / (abs(x) + abs(y)));
}
NDOPS_MAP_KERNEL(relativeError, RealTypes, .inputs = 2, .cost = 2)

template <class V>
auto differsRelatively(V x, V y, V relative, V absolute) {
  return relativeError(x, y) > relative && abs(x - y) >= absolute;
}
NDOPS_MAP_KERNEL(differsRelatively, RealTypes, .inputs = 2, .constants = 2, .cost = 2)

template <class V>
V logPoisson(V count, V logRate) {
  return exp(logRate) - count * logRate;
}
NDOPS_MAP_KERNEL(logPoisson, RealTypes, .inputs = 2, .cost = 4)

template <class V>
V fullLogPoisson(V count, V logRate) {
  constexpr double kHalfLogTwoPi = 0.91893853320467274178;
  const V logCount = log(count);
  return logPoisson(count, logRate) + (count * logCount - count + 0.5 * logCount + kHalfLogTwoPi);
}
NDOPS_MAP_KERNEL(fullLogPoisson, RealTypes, .inputs = 2, .cost = 8)

NDOPS_END_TARGET_CODE
