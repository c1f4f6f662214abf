#include "formulas/division.h"

#define NDOPS_KERNEL_FILE "formulas/division.cpp"
#include "simd/each_target.h"
#include "simd/elementary-inl.h"

NDOPS_BEGIN_TARGET_CODE

template <class T>
bool isMinusOne(T x) {
  return std::is_signed_v<T> && x == static_cast<T>(-1);
}

template <class T>
bool quotientOverflows(T x, T y) {
  return isMinusOne(y) && x == std::numeric_limits<T>::min();
}
NDOPS_MAP_KERNEL(quotientOverflows, IntegerTypes, .inputs = 2)

template <class V>
V truncatedQuotient(V x, V y) {
  if constexpr (kIsIntegral<V>) {
    if (y == 0) return 0;
    return quotientOverflows(x, y) ? x : x / y;
  } else {
    return trunc(x / y);
  }
}
NDOPS_MAP_KERNEL(truncatedQuotient, ComputeTypes, .inputs = 2, .cost = 3)

template <class V>
V safeQuotient(V x, V y) {
  if constexpr (kIsIntegral<V>) {
    return truncatedQuotient(x, y);
  } else {
    return where(y == 0, 0, x / y);
  }
}
NDOPS_MAP_KERNEL(safeQuotient, ComputeTypes, .inputs = 2, .cost = 3)

template <std::integral T>
T truncatedRemainder(T x, T y) {
  return y == 0 || isMinusOne(y) ? 0 : x % y;
}

template <class T>
Vec<T> truncatedRemainder(Vec<T> x, Vec<T> y) {
  const auto exactly = [](T a, T b) { return std::fmod(a, b); };
  if constexpr (kIsEmulated) return eachLane(exactly, x, y);

  // A quotient that the type holds exactly is right, or too large by one.
  const Vec<T> count = floor(abs(x / y));
  const Vec<T> rest = fma(-count, abs(y), abs(x));
  const Vec<T> result = copySign(where(rest < 0, rest + abs(y), rest), x);
  return patched(result, !(count < kIntegerSpacing<T> && abs(y) < kInfinity<T>), exactly, x, y);
}
NDOPS_MAP_KERNEL(truncatedRemainder, ComputeTypes, .inputs = 2, .cost = 4)

/// Whether truncation has rounded up the quotient that left `rest`.
template <class V>
auto wasRoundedUp(V rest, V y) {
  return rest != 0 && (rest < V(0)) != (y < V(0));
}

template <class V>
V flooredQuotient(V x, V y) {
  if constexpr (kIsIntegral<V>) {
    const V count = truncatedQuotient(x, y);
    return count - (wasRoundedUp<V>(x - count * y, y) ? 1 : 0);
  } else {
    return floor(x / y);
  }
}
NDOPS_MAP_KERNEL(flooredQuotient, ComputeTypes, .inputs = 2, .cost = 3)

template <class V>
V flooredRemainder(V x, V y) {
  const V rest = truncatedRemainder(x, y);
  const V result = where(wasRoundedUp(rest, y), V(rest + y), rest);
  if constexpr (kIsIntegral<V>) {
    return result;
  } else {
    // A tiny remainder plus y may round to y.
    return copySign(where(result == y && abs(y) < kInfinity<LaneOf<V>>, 0, result), y);
  }
}
NDOPS_MAP_KERNEL(flooredRemainder, ComputeTypes, .inputs = 2, .cost = 4)

template <class T>
T nearestRemainder(T x, T y) {
  if constexpr (kIsIntegral<T>) {
    using Magnitude = std::make_unsigned_t<T>;
    const T rest = truncatedRemainder(x, y);
    const auto below = static_cast<Magnitude>(abs(rest));
    const auto above = static_cast<Magnitude>(static_cast<Magnitude>(abs(y)) - below);
    if (below < above || (below == above && truncatedQuotient(x, y) % 2 == 0)) return rest;
    return rest > 0 ? rest - abs(y) : rest + abs(y);
  } else {
    return std::remainder(x, y);
  }
}
NDOPS_MAP_KERNEL(nearestRemainder, ComputeTypes, .inputs = 2, .cost = 40, .scalar = true)

template <class V>
V modulo(V x, V y) {
  return x - floor(x / y) * y;
}
NDOPS_MAP_KERNEL(modulo, RealTypes, .inputs = 2, .cost = 2)

template <class V>
std::array<V, 2> quotientGradients(V x, V y, V g) {
  return {g / y, -(g / y) * (x / y)};
}
NDOPS_MAP_KERNEL(quotientGradients, RealTypes, .inputs = 3, .cost = 3)

template <class V>
std::array<V, 2> safeQuotientGradients(V x, V y, V g) {
  const auto [ofX, ofY] = quotientGradients(x, y, g);
  return {where(y == 0, 0, ofX), where(y == 0, 0, ofY)};
}
NDOPS_MAP_KERNEL(safeQuotientGradients, RealTypes, .inputs = 3, .cost = 3)

template <class V>
std::array<V, 2> truncatedRemainderGradients(V x, V y, V g) {
  return {g, -g * trunc(x / y)};
}
NDOPS_MAP_KERNEL(truncatedRemainderGradients, RealTypes, .inputs = 3, .cost = 2)

template <class V>
std::array<V, 2> flooredRemainderGradients(V x, V y, V g) {
  return {g, -g * floor(x / y)};
}
NDOPS_MAP_KERNEL(flooredRemainderGradients, RealTypes, .inputs = 3, .cost = 2)

template <class V>
std::array<V, 2> nearestRemainderGradients(V x, V y, V g) {
  return {g, -g * rint(x / y)};
}
NDOPS_MAP_KERNEL(nearestRemainderGradients, RealTypes, .inputs = 3, .cost = 2)

NDOPS_END_TARGET_CODE
