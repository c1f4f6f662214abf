#include "formulas/comparisons.h"

#define NDOPS_KERNEL_FILE "formulas/comparisons.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <class V>
auto equal(V x, V y) {
  return x == y;
}
NDOPS_MAP_KERNEL(equal, ComputeTypes, .inputs = 2)

template <class V>
auto notEqual(V x, V y) {
  return x != y;
}
NDOPS_MAP_KERNEL(notEqual, ComputeTypes, .inputs = 2)

template <class V>
auto less(V x, V y) {
  return x < y;
}
NDOPS_MAP_KERNEL(less, ComputeTypes, .inputs = 2)

template <class V>
auto lessOrEqual(V x, V y) {
  return x <= y;
}
NDOPS_MAP_KERNEL(lessOrEqual, ComputeTypes, .inputs = 2)

template <class V>
auto logicalAnd(V x, V y, V falseValue) {
  return x != falseValue && y != falseValue;
}
NDOPS_MAP_KERNEL(logicalAnd, ComputeTypes, .inputs = 2, .constants = 1)

template <class V>
auto logicalOr(V x, V y, V falseValue) {
  return x != falseValue || y != falseValue;
}
NDOPS_MAP_KERNEL(logicalOr, ComputeTypes, .inputs = 2, .constants = 1)

template <class V>
auto logicalXor(V x, V y, V falseValue) {
  return (x == falseValue) != (y == falseValue);
}
NDOPS_MAP_KERNEL(logicalXor, ComputeTypes, .inputs = 2, .constants = 1)

template <class V>
V numericAnd(V x, V y) {
  return where(logicalAnd(x, y, V(0)), V(1), V(0));
}
NDOPS_MAP_KERNEL(numericAnd, ComputeTypes, .inputs = 2)

template <class V>
V numericOr(V x, V y) {
  return where(logicalOr(x, y, V(0)), V(1), V(0));
}
NDOPS_MAP_KERNEL(numericOr, ComputeTypes, .inputs = 2)

template <class V>
V numericXor(V x, V y) {
  return where(logicalXor(x, y, V(0)), V(1), V(0));
}
NDOPS_MAP_KERNEL(numericXor, ComputeTypes, .inputs = 2)

NDOPS_MAP_KERNEL(isNan, RealTypes)

template <class V>
auto isInfinite(V x) {
  return abs(x) == kInfinity<LaneOf<V>>;
}
NDOPS_MAP_KERNEL(isInfinite, RealTypes)

template <class V>
auto isFinite(V x) {
  return abs(x) < kInfinity<LaneOf<V>>;
}
NDOPS_MAP_KERNEL(isFinite, RealTypes)

template <class V>
auto isNotFinite(V x) {
  return !isFinite(x);
}
NDOPS_MAP_KERNEL(isNotFinite, RealTypes)

template <class V>
V select(V condition, V x, V y) {
  return where(condition == 0, y, x);
}
NDOPS_MAP_KERNEL(select, ComputeTypes, .inputs = 3)

template <class V>
V maximum(V x, V y) {
  return max(x, y);
}
NDOPS_MAP_KERNEL(maximum, ComputeTypes, .inputs = 2)

template <class V>
V minimum(V x, V y) {
  return min(x, y);
}
NDOPS_MAP_KERNEL(minimum, ComputeTypes, .inputs = 2)

template <class V>
std::array<V, 2> maximumGradients(V x, V y, V g) {
  return {where(x >= y, g, 0), where(x <= y, g, 0)};
}
NDOPS_MAP_KERNEL(maximumGradients, RealTypes, .inputs = 3)

template <class V>
std::array<V, 2> minimumGradients(V x, V y, V g) {
  return maximumGradients(y, x, g);
}
NDOPS_MAP_KERNEL(minimumGradients, RealTypes, .inputs = 3)

template <class V>
auto hasLargerMagnitude(V x, V y) {
  if constexpr (std::is_integral_v<V>) {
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

NDOPS_END_TARGET_CODE
