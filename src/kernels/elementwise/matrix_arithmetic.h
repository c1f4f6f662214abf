// The commonest broadcast: a matrix with a vector along its rows or its columns. A map calls its
// formula once for each row, which costs a fifth of the time; here one loop takes all the rows.
#pragma once

#include "ndops/ndarray.h"

namespace sd::kernels {

enum class Arithmetic { Add, Subtract, Multiply, Divide };

/// z = x op y, for row-major floats where x has the shape of z, and y spans just its leading or
/// just its trailing axes. Returns false, having done nothing, for any other arrays.
bool tryMatrixArithmetic(Arithmetic op, const NDArray& x, const NDArray& y, const NDArray& z);

}  // namespace sd::kernels
