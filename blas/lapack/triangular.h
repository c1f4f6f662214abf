// Products and solutions with triangles, on GEMM's kernels and threads. Matrices have dense rows or
// dense columns, and T is float or double.
#pragma once

#include "blas/matrix.h"

namespace sd::blas {

/// One half of a square matrix. The other half is never read.
template <class T>
struct Triangular {
  Triangular transposed() const { return {matrix.transposed(), !isLower, hasUnitDiagonal}; }

  Triangular diagonalBlock(LongType first, LongType order) const {
    return {matrix.rowRange(first, order).columnRange(first, order), isLower, hasUnitDiagonal};
  }

  Matrix<const T> matrix;
  bool isLower;
  bool hasUnitDiagonal = false;
};

/// x = t⁻¹ x.
template <class T>
void trsm(Triangular<T> t, Matrix<T> x);

/// x = t x.
template <class T>
void trmm(Triangular<T> t, Matrix<T> x);

/// c = alpha a b + beta c in the lower or the upper triangle of c alone.
template <class T>
void gemmt(Operand<T> a, Operand<T> b, Matrix<T> c, bool isLower, T alpha, T beta);

}  // namespace sd::blas
