// Element types: their codes, their C++ types, and the way from one to the other.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "ndops/export.h"
#include "ndops/half.h"

namespace sd {

using LongType = long long;

/// The numbers are libnd4j's. INHERIT and ANY appear only in dtype rules.
enum DataType : int {
  INHERIT = 0,
  BOOL = 1,
  HALF = 3,
  FLOAT32 = 5,
  DOUBLE = 6,
  INT8 = 7,
  INT16 = 8,
  INT32 = 9,
  INT64 = 10,
  UINT8 = 11,
  UINT16 = 12,
  UINT32 = 13,
  UINT64 = 14,
  BFLOAT16 = 17,
  UTF8 = 50,
  UTF16 = 51,
  UTF32 = 52,
  ANY = 100,
};

// Groups for use inside braces: setAllowedInputTypes({ALL_FLOATS, BOOL}).
#define ALL_FLOATS ::sd::HALF, ::sd::FLOAT32, ::sd::DOUBLE, ::sd::BFLOAT16
#define ALL_INTS                                                                              \
  ::sd::INT8, ::sd::INT16, ::sd::INT32, ::sd::INT64, ::sd::UINT8, ::sd::UINT16, ::sd::UINT32, \
      ::sd::UINT64
#define ALL_INDICES ::sd::INT32, ::sd::INT64
#define ALL_STRINGS ::sd::UTF8, ::sd::UTF16, ::sd::UTF32
#define ALL_NUMBERS ALL_FLOATS, ALL_INTS
#define ALL_NUMBERS_AND_BOOL ALL_NUMBERS, ::sd::BOOL

constexpr bool isHalfPrecision(DataType type) {
  return type == HALF || type == BFLOAT16;
}

constexpr bool isFloat(DataType type) {
  return type == FLOAT32 || type == DOUBLE || isHalfPrecision(type);
}

constexpr bool isInteger(DataType type) {
  return type >= INT8 && type <= UINT64;
}

constexpr bool isUnsigned(DataType type) {
  return type >= UINT8 && type <= UINT64;
}

constexpr bool isString(DataType type) {
  return type >= UTF8 && type <= UTF32;
}

/// Bytes per element; 0 for strings, whose elements have no fixed size.
constexpr int elementSize(DataType type) {
  switch (type) {
    case BOOL:
    case INT8:
    case UINT8: return 1;
    case HALF:
    case BFLOAT16:
    case INT16:
    case UINT16: return 2;
    case FLOAT32:
    case INT32:
    case UINT32: return 4;
    case DOUBLE:
    case INT64:
    case UINT64: return 8;
    default: return 0;
  }
}

/// The type that kernels compute in: float32 for the 16-bit floats, uint8 for bool.
constexpr DataType computeType(DataType type) {
  if (isHalfPrecision(type)) return FLOAT32;
  return type == BOOL ? UINT8 : type;
}

/// NumPy's name for the type, such as "float32".
NDOPS_API const char* nameOf(DataType type);

/// The array type with this code. Throws if there is none.
NDOPS_API DataType dataTypeFromCode(LongType code);

/// `value` after a round trip through `type`.
NDOPS_API double roundedTo(DataType type, double value);

template <class T>
concept Element = std::is_arithmetic_v<T> || kIsHalfPrecision<T>;

template <Element T>
constexpr DataType dataTypeOf() {
  if constexpr (std::is_same_v<T, bool>) {
    return BOOL;
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<DataType>((std::is_signed_v<T> ? INT8 : UINT8) +
                                 std::countr_zero(sizeof(T)));
  } else if constexpr (kIsHalfPrecision<T>) {
    return std::is_same_v<T, float16> ? HALF : BFLOAT16;
  } else {
    static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>);
    return std::is_same_v<T, float> ? FLOAT32 : DOUBLE;
  }
}

/// The library's one conversion rule. Integers wrap into integers. Floats truncate into them and
/// saturate, with NaN giving 0. Anything but zero is true. 16-bit floats go by way of float.
template <Element To, Element From>
constexpr To convertElement(From value) {
  if constexpr (kIsHalfPrecision<From> && !std::is_same_v<From, To>) {
    return convertElement<To>(static_cast<float>(value));
  } else if constexpr (std::is_same_v<To, bool>) {
    return value != From{0};
  } else if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    using Limits = std::numeric_limits<To>;
    if (value >= static_cast<From>(Limits::max())) return Limits::max();
    if (value > static_cast<From>(Limits::min())) return static_cast<To>(value);
    return value < 0 ? Limits::min() : To{0};
  } else {
    return static_cast<To>(value);
  }
}

}  // namespace sd
