// Matrix products. With beta = 0, c is only written, so it may hold anything beforehand.
#pragma once

#include "ndops/ndarray.h"

namespace sd::blas {

/// c = alpha a b + beta c over the last two axes. The axes before them are a batch, in which a and
/// b are broadcast to c. The arrays may have any strides, and a and b are converted to c's compute
/// type. c must not overlap them.
void multiply(const NDArray& a, const NDArray& b, const NDArray& c, double alpha = 1,
              double beta = 0);

/// Borrowed memory, with strides in elements.
template <class T>
struct Matrix {
  T* data;
  LongType rows;
  LongType columns;
  LongType rowStride;
  LongType columnStride = 1;

  Matrix transposed() const { return {data, columns, rows, columnStride, rowStride}; }
  Matrix rowRange(LongType first, LongType count) const {
    return {data + first * rowStride, count, columns, rowStride, columnStride};
  }
  Matrix columnRange(LongType first, LongType count) const {
    return {data + first * columnStride, rows, count, rowStride, columnStride};
  }
  bool hasDenseRows() const { return columnStride == 1 || columns == 1; }
  operator Matrix<const T>() const { return {data, rows, columns, rowStride, columnStride}; }
};

/// One unchecked product, for an op's inner loop. The rows or the columns of c are dense. Inside
/// parallel_for it stays on its thread.
void multiply(Matrix<const float> a, Matrix<const float> b, Matrix<float> c, float alpha = 1,
              float beta = 0);
void multiply(Matrix<const double> a, Matrix<const double> b, Matrix<double> c, double alpha = 1,
              double beta = 0);

}  // namespace sd::blas
