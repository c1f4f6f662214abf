#include "formulas/bits.h"

#define NDOPS_KERNEL_FILE "formulas/bits.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <class T>
using Bits = std::make_unsigned_t<T>;

template <class T>
constexpr Bits<T> kWidth = 8 * sizeof(T);

template <class T>
T bitwiseAnd(T x, T y) {
  return x & y;
}
NDOPS_MAP_KERNEL(bitwiseAnd, IntegerTypes, .inputs = 2)

template <class T>
T bitwiseOr(T x, T y) {
  return x | y;
}
NDOPS_MAP_KERNEL(bitwiseOr, IntegerTypes, .inputs = 2)

template <class T>
T bitwiseXor(T x, T y) {
  return x ^ y;
}
NDOPS_MAP_KERNEL(bitwiseXor, IntegerTypes, .inputs = 2)

template <class T>
T differingBits(T x, T y) {
  return std::popcount(static_cast<Bits<T>>(x ^ y));
}
NDOPS_MAP_KERNEL(differingBits, IntegerTypes, .inputs = 2, .cost = 4, .scalar = true)

template <class T>
T shiftLeft(T x, T count) {
  const T shifted = static_cast<Bits<T>>(x) << (count & (kWidth<T> - 1));
  return static_cast<Bits<T>>(count) < kWidth<T> ? shifted : 0;
}
NDOPS_MAP_KERNEL(shiftLeft, IntegerTypes, .inputs = 2)

template <class T>
T shiftRight(T x, T count) {
  const T shifted = x >> min(static_cast<Bits<T>>(count), kWidth<T> - 1);
  return std::is_signed_v<T> || static_cast<Bits<T>>(count) < kWidth<T> ? shifted : 0;
}
NDOPS_MAP_KERNEL(shiftRight, IntegerTypes, .inputs = 2)

template <class T>
T rotateLeft(T x, T count) {
  // Not std::rotl, whose test of the count's sign keeps the loop from being vectorised.
  const auto bits = static_cast<Bits<T>>(x);
  return (bits << (count & (kWidth<T> - 1))) | (bits >> (-count & (kWidth<T> - 1)));
}
NDOPS_MAP_KERNEL(rotateLeft, IntegerTypes, .inputs = 2)

template <class T>
T rotateRight(T x, T count) {
  return rotateLeft<T>(x, -count);
}
NDOPS_MAP_KERNEL(rotateRight, IntegerTypes, .inputs = 2)

NDOPS_END_TARGET_CODE
