// From a run-time dtype to a C++ type:
//
//   dispatch<RealTypes>(x.dataType(), [&]<class T>() { scale(x.data<T>(), n); });
#pragma once

#include <cstdint>

#include "ndops/data_type.h"
#include "ndops/error.h"

namespace sd {

template <class... Types>
struct TypeList {};

template <class... First, class... Second>
TypeList<First..., Second...> operator+(TypeList<First...>, TypeList<Second...>);

using RealTypes = TypeList<float, double>;
using FloatTypes = TypeList<float, double, float16, bfloat16>;
using IndexTypes = TypeList<std::int32_t, LongType>;
using IntegerTypes = TypeList<std::int8_t, std::int16_t, std::int32_t, LongType, std::uint8_t,
                              std::uint16_t, std::uint32_t, std::uint64_t>;
/// Every result of computeType().
using ComputeTypes = decltype(RealTypes{} + IntegerTypes{});
using NumberTypes = decltype(FloatTypes{} + IntegerTypes{});
using ElementTypes = decltype(NumberTypes{} + TypeList<bool>{});

namespace detail {

template <class Function, class First, class... Rest>
decltype(auto) dispatchAmong(DataType type, Function& function, TypeList<First, Rest...>) {
  if (type == dataTypeOf<First>()) return function.template operator()<First>();

  if constexpr (sizeof...(Rest) > 0) {
    return dispatchAmong(type, function, TypeList<Rest...>{});
  } else {
    fail("dtype {} is not supported here", type);
  }
}

}  // namespace detail

/// Calls `function<T>()` for the T among `Types` that `type` names. Throws if there is none.
template <class Types, class Function>
decltype(auto) dispatch(DataType type, Function&& function) {
  return detail::dispatchAmong(type, function, Types{});
}

/// Calls `function<T>()` with the unsigned integer as wide as `type`, for moving data unchanged.
template <class Function>
decltype(auto) dispatchWidth(DataType type, Function&& function) {
  switch (elementSize(type)) {
    case 1: return function.template operator()<std::uint8_t>();
    case 2: return function.template operator()<std::uint16_t>();
    case 4: return function.template operator()<std::uint32_t>();
    case 8: return function.template operator()<std::uint64_t>();
    default: fail("dtype {} is not supported here", type);
  }
}

}  // namespace sd
