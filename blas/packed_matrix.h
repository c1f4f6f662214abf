#pragma once

#include "blas/product.h"
#include "blas/scratch.h"

namespace sd::blas {

/// A copy of a right-hand factor in the form that products read fastest, for one that is used again
/// and again, such as a recurrent layer's weights. T is float or double.
template <class T>
class PackedMatrix {
 public:
  explicit PackedMatrix(Matrix<const T> b);

  /// c = a b + beta c, where c has dense rows. Inside parallel_for it stays on its thread.
  void multiply(Matrix<const T> a, Matrix<T> c, T beta = 0) const;

 private:
  Scratch<T> panels_;
};

}  // namespace sd::blas
