#pragma once

#include "blas/gemm/panels.h"
#include "ndops/ndarray.h"

namespace sd::blas {

/// A copy of a right-hand factor in the form that GEMM reads fastest, for one that is used again
/// and again, such as a layer's weights. It keeps to the vector target that it was packed for.
/// T is float or double.
template <class T>
class PackedMatrix {
 public:
  /// The last axis of `b` gives the columns, and the others the rows in row-major order. It may
  /// have any strides and dtype.
  explicit PackedMatrix(const NDArray& b);

  LongType rows() const { return rows_; }
  LongType columns() const { return columns_; }
  Panels<T> panels() const;

  /// c = a b + beta c, where c has dense rows. Inside parallel_for it stays on its thread.
  void multiply(Matrix<const T> a, Matrix<T> c, T beta = 0) const;

 private:
  const MicroKernels<T>* kernels_ = &microKernels<T>();
  LongType rows_;
  LongType columns_;

  /// [panel, row, column].
  NDArray storage_;
};

}  // namespace sd::blas
