// Writing arrays in tests, and comparing them:
//
//   EXPECT_TRUE(isClose(y, f32({2, 2}, {1, 2, 3, 4})));
#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <limits>
#include <string>
#include <vector>

#include "ndops/ndarray.h"

namespace sd::test {

inline constexpr double kInf = std::numeric_limits<double>::infinity();
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

/// Makes row-major arrays of `type` from values written as Literals.
template <class Literal>
struct ArrayMaker {
  NDArray operator()(DimSpan dims, std::initializer_list<Literal> values) const;
  NDArray operator()(std::initializer_list<Literal> values) const;
  NDArray scalar(Literal value) const { return NDArray::scalar(value, type); }
  NDArray filled(DimSpan dims, Literal value) const;
  NDArray zeros(DimSpan dims) const { return {'c', dims, type}; }

  /// first, first + 1, and so on.
  NDArray counting(DimSpan dims, Literal first = 0) const;

  DataType type;
};

inline constexpr ArrayMaker<double> f16{HALF}, bf16{BFLOAT16}, f32{FLOAT32}, f64{DOUBLE};
inline constexpr ArrayMaker<LongType> i8{INT8}, i16{INT16}, i32{INT32}, i64{INT64}, boolean{BOOL};
inline constexpr ArrayMaker<std::uint64_t> u8{UINT8}, u16{UINT16}, u32{UINT32}, u64{UINT64};

/// The elements in row-major order.
std::vector<double> valuesOf(const NDArray& array);

/// The dtype, the shape and the first elements.
std::string textOf(const NDArray& array);

/// The distance from 1 to the next value of a float type; 0 for the others.
double epsilonOf(DataType type);

/// The same dtype, dimensions and values. NaN equals NaN, and -0 equals 0.
testing::AssertionResult isEqual(const NDArray& actual, const NDArray& expected);

/// As isEqual, but a float may be off by tolerance * max(1, |expected|).
testing::AssertionResult isClose(const NDArray& actual, const NDArray& expected, double tolerance);

/// The tolerance is 16 epsilons of the dtype, or 2 for the 16-bit floats.
testing::AssertionResult isClose(const NDArray& actual, const NDArray& expected);

}  // namespace sd::test
