// The BLAS that LAPACK calls, in Fortran's convention. These symbols are hidden, so they never meet
// a host's own BLAS.
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "blas/lapack/fortran_call.h"
#include "blas/lapack/triangular.h"
#include "blas/lapack/vector_kernels.h"
#include "blas/product.h"
#include "blas/scratch.h"
#include "ndops/parallel.h"

namespace sd::blas {
namespace {

/// Fortran passes everything by address, as C++ passes references.
using Int = const int&;
using Letter = const char&;

/// Options count by their first letter, in either case.
bool is(char option, char upperCase) {
  return (option & ~0x20) == upperCase;
}

/// The matrix of `rows` by `columns` that results from storing one by columns, and then perhaps
/// transposing it.
template <class T>
Matrix<T> matrixOf(T* data, int rows, int columns, int stride, char transposes = 'N') {
  return is(transposes, 'N') ? Matrix<T>{data, rows, columns, 1, stride}
                             : Matrix<T>{data, rows, columns, stride, 1};
}

/// With a negative step, `data` is the last element.
template <class T>
Matrix<T> columnOf(T* data, int count, int step) {
  return {step < 0 ? data - LongType{count - 1} * step : data, count, 1, step, 1};
}

/// Calls `body` with a dense vector that stands for `column`. If T is not const, it is written
/// back.
template <class T, class Body>
void asDense(Matrix<T> column, const Body& body) {
  if (column.rowStride == 1) return body(column.data);

  const Scratch<std::remove_const_t<T>> dense(column.rows);
  for (LongType i = 0; i < column.rows; ++i) dense[i] = column(i, 0);
  body(dense.data());
  if constexpr (!std::is_const_v<T>) {
    for (LongType i = 0; i < column.rows; ++i) column(i, 0) = dense[i];
  }
}

/// The Euclidean norm of a vector whose squares may leave the range.
template <class T>
T normOf(const T* x, LongType count) {
  using Limits = std::numeric_limits<T>;
  const T squares = vectorKernels<T>().dot(x, x, count);
  if (std::isfinite(squares) &&
      squares > Limits::min() / Limits::epsilon() * static_cast<T>(count)) {
    return std::sqrt(squares);
  }

  const T largest = vectorKernels<T>().largestMagnitude(x, count);
  if (largest == 0 || std::isinf(largest) || std::isnan(squares)) return squares;

  T sum = 0;
  for (LongType i = 0; i < count; ++i) sum += x[i] / largest * (x[i] / largest);
  return largest * std::sqrt(sum);
}

/// trsm and trmm, with x on either side of the triangle.
template <class T>
void applyTriangle(void (*apply)(Triangular<T>, Matrix<T>), char side, Triangular<T> t, Matrix<T> x,
                   T alpha) {
  calledFromFortran([&] {
    scale(x.transposed(), alpha);
    is(side, 'L') ? apply(t, x) : apply(t.transposed(), x.transposed());
  });
}

template <class T>
Triangular<T> triangleOf(const T* data, int order, int stride, char half, char transposes,
                         char diagonal) {
  const Triangular<T> stored = {matrixOf(data, order, order, stride), is(half, 'L'),
                                is(diagonal, 'U')};
  return is(transposes, 'N') ? stored : stored.transposed();
}

}  // namespace

namespace in_float {
using Real = float;
#define BLAS_ROUTINE(NAME) s##NAME##_
#define BLAS_INDEX_ROUTINE(NAME) is##NAME##_
#include "blas/lapack/fortran_blas-inl.h"
}  // namespace in_float

namespace in_double {
using Real = double;
#define BLAS_ROUTINE(NAME) d##NAME##_
#define BLAS_INDEX_ROUTINE(NAME) id##NAME##_
#include "blas/lapack/fortran_blas-inl.h"
}  // namespace in_double

}  // namespace sd::blas
