#pragma once

#include "blas/epilogue.h"
#include "ndops/ndarray.h"

namespace sd::blas {

/// c = a b for matrices that fit each other, and then the epilogue. c is dense, row-major, and
/// float32 or float64. a and b may have any strides and dtypes.
void multiplyAndFinish(const NDArray& a, const NDArray& b, const NDArray& c, Epilogue epilogue);

}  // namespace sd::blas
