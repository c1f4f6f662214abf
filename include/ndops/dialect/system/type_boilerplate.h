// libnd4j's way from a dtype to a C++ type, on top of sd::dispatch.
#pragma once

#include "ndops/dispatch.h"

using sd::bfloat16;
using sd::float16;

#define SD_COMMON_TYPES ::sd::ElementTypes
#define SD_NUMERIC_TYPES ::sd::NumberTypes
#define SD_FLOAT_TYPES ::sd::FloatTypes
#define SD_NATIVE_FLOAT_TYPES ::sd::RealTypes
#define SD_INTEGER_TYPES ::sd::IntegerTypes
#define SD_INDEXING_TYPES ::sd::IndexTypes
#define SD_BOOL_TYPES ::sd::TypeList<bool>

/// Calls FUNCTION<T> ARGUMENTS. FUNCTION may start with `return` or an assignment.
#define BUILD_SINGLE_SELECTOR(TYPE, FUNCTION, ARGUMENTS, TYPES) \
  NDOPS_SELECT(TYPE, TYPES, NdopsX, FUNCTION<NdopsX> ARGUMENTS)

#define BUILD_DOUBLE_SELECTOR(X_TYPE, Y_TYPE, FUNCTION, ARGUMENTS, X_TYPES, Y_TYPES) \
  NDOPS_SELECT(X_TYPE, X_TYPES, NdopsX,                                              \
               NDOPS_SELECT(Y_TYPE, Y_TYPES, NdopsY, FUNCTION<NdopsX, NdopsY> ARGUMENTS))

// A switch and not a lambda, so that a `return` in the statement leaves the caller's function.
#define NDOPS_SELECT(TYPE, TYPES, ALIAS, ...)                    \
  switch (::sd::detail::positionIn(TYPES(), TYPE)) {             \
    NDOPS_SELECT_CASE(0, TYPES, ALIAS, __VA_ARGS__)              \
    NDOPS_SELECT_CASE(1, TYPES, ALIAS, __VA_ARGS__)              \
    NDOPS_SELECT_CASE(2, TYPES, ALIAS, __VA_ARGS__)              \
    NDOPS_SELECT_CASE(3, TYPES, ALIAS, __VA_ARGS__)              \
    NDOPS_SELECT_CASE(4, TYPES, ALIAS, __VA_ARGS__)              \
    NDOPS_SELECT_CASE(5, TYPES, ALIAS, __VA_ARGS__)              \
    NDOPS_SELECT_CASE(6, TYPES, ALIAS, __VA_ARGS__)              \
    NDOPS_SELECT_CASE(7, TYPES, ALIAS, __VA_ARGS__)              \
    NDOPS_SELECT_CASE(8, TYPES, ALIAS, __VA_ARGS__)              \
    NDOPS_SELECT_CASE(9, TYPES, ALIAS, __VA_ARGS__)              \
    NDOPS_SELECT_CASE(10, TYPES, ALIAS, __VA_ARGS__)             \
    NDOPS_SELECT_CASE(11, TYPES, ALIAS, __VA_ARGS__)             \
    NDOPS_SELECT_CASE(12, TYPES, ALIAS, __VA_ARGS__)             \
    default: ::sd::fail("dtype {} is not supported here", TYPE); \
  }

#define NDOPS_SELECT_CASE(POSITION, TYPES, ALIAS, ...)               \
  case POSITION: {                                                   \
    using ALIAS = decltype(::sd::detail::typeAt<POSITION>(TYPES())); \
    __VA_ARGS__;                                                     \
    break;                                                           \
  }

namespace sd::detail {

template <class... Types>
constexpr int positionIn(TypeList<Types...>, DataType type) {
  int position = 0;
  const bool isFound = ((dataTypeOf<Types>() == type || (++position, false)) || ...);
  return isFound ? position : -1;
}

/// Past the end of the list, its last type: those cases are never reached.
template <int Position, class First, class... Rest>
auto typeAt(TypeList<First, Rest...>) {
  if constexpr (Position == 0 || sizeof...(Rest) == 0) {
    return First();
  } else {
    return typeAt<Position - 1>(TypeList<Rest...>());
  }
}

}  // namespace sd::detail
