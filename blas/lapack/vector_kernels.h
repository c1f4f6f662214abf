// The inner loops of the BLAS other than GEMM's, on dense vectors and on the calling thread.
#pragma once

#include "blas/matrix.h"

namespace sd::blas {

template <class T>
struct VectorKernels {
  T (*dot)(const T* x, const T* y, LongType count);
  T (*sumOfMagnitudes)(const T* x, LongType count);

  /// It passes over NaN, and is 0 if there is nothing else.
  T (*largestMagnitude)(const T* x, LongType count);

  /// The first element of this magnitude, or `count`.
  LongType (*findMagnitude)(const T* x, LongType count, T magnitude);

  void (*scale)(T* x, LongType count, T factor);

  /// y += factor x.
  void (*axpy)(T factor, const T* x, T* y, LongType count);

  /// The same, which also gives x · z.
  T (*axpyAndDot)(T factor, const T* x, T* y, const T* z, LongType count);

  /// (x, y) = (c x + s y, c y - s x).
  void (*rotate)(T* x, T* y, LongType count, T c, T s);

  /// x = t⁻¹ x and x = t x, for the lower triangle of a small t. The rows of x are dense, and
  /// padded to whole vectors.
  void (*solveLower)(Matrix<const T> t, bool hasUnitDiagonal, Matrix<T> x);
  void (*multiplyLower)(Matrix<const T> t, bool hasUnitDiagonal, Matrix<T> x);

  /// LU with partial pivoting, for a few dense columns. Row k changes places with row swaps[k].
  void (*factorPanel)(Matrix<T> a, int* swaps);
};

/// For float and double.
template <class T>
const VectorKernels<T>& vectorKernels();

}  // namespace sd::blas
