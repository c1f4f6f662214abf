// Matrix products. With beta = 0, c is only written, so it may hold anything beforehand.
#pragma once

#include "blas/matrix.h"
#include "ndops/ndarray.h"

namespace sd::blas {

/// c = alpha a b + beta c over the last two axes. The axes before them are a batch, in which a and
/// b are broadcast to c. The arrays may have any strides, and a and b are converted to c's compute
/// type. c must not overlap them.
void multiply(const NDArray& a, const NDArray& b, const NDArray& c, double alpha = 1,
              double beta = 0);

/// One unchecked product, for an op's inner loop. The rows or the columns of c are dense. Inside
/// parallel_for it stays on its thread.
void multiply(Matrix<const float> a, Matrix<const float> b, Matrix<float> c, float alpha = 1,
              float beta = 0);
void multiply(Matrix<const double> a, Matrix<const double> b, Matrix<double> c, double alpha = 1,
              double beta = 0);

}  // namespace sd::blas
