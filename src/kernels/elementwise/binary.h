// The operations of two arrays that named and numbered ops share. Each computes z = f(x, y), where
// x and y have one dtype and are broadcast to z. An integer result that is undefined is refused
// before z is written.
#pragma once

#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"

namespace sd::kernels {

using BinaryFunction = void (*)(const NDArray& x, const NDArray& y, const NDArray& z);

template <const MapKernel& Kernel>
void mapPair(const NDArray& x, const NDArray& y, const NDArray& z) {
  map(Kernel, {x, y}, {z});
}

/// The dtype in which a formula for floats alone works on `array`.
inline DataType realTypeFor(const NDArray& array) {
  return isFloat(array.dataType()) ? array.dataType() : DOUBLE;
}

/// For a formula that has no integer form: the real result is truncated.
template <const MapKernel& Kernel>
void mapRealPair(const NDArray& x, const NDArray& y, const NDArray& z) {
  map(Kernel, {x, y}, {z}, {}, realTypeFor(x));
}

template <BinaryFunction Function>
void swapped(const NDArray& x, const NDArray& y, const NDArray& z) {
  Function(y, x, z);
}

inline constexpr BinaryFunction add = mapPair<formula::add>;
inline constexpr BinaryFunction subtract = mapPair<formula::subtract>;
inline constexpr BinaryFunction multiply = mapPair<formula::multiply>;

/// Integers truncate.
void divide(const NDArray& x, const NDArray& y, const NDArray& z);
void divideOrZero(const NDArray& x, const NDArray& y, const NDArray& z);
void truncatedDivide(const NDArray& x, const NDArray& y, const NDArray& z);
void flooredDivide(const NDArray& x, const NDArray& y, const NDArray& z);

/// x - floor(x / y) y, with each step rounded.
void modulo(const NDArray& x, const NDArray& y, const NDArray& z);

/// The exact remainders: see formulas/division.h.
void truncatedRemainder(const NDArray& x, const NDArray& y, const NDArray& z);
void flooredRemainder(const NDArray& x, const NDArray& y, const NDArray& z);
void nearestRemainder(const NDArray& x, const NDArray& y, const NDArray& z);

void power(const NDArray& x, const NDArray& y, const NDArray& z);
void powerDerivative(const NDArray& x, const NDArray& y, const NDArray& z);

/// y where x is NaN, else x.
void replaceNan(const NDArray& x, const NDArray& y, const NDArray& z);

}  // namespace sd::kernels
