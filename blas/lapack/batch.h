// Bringing batches of matrices into the form that LAPACK takes, and sharing them among threads.
#pragma once

#include <lapack.h>

#include <cmath>
#include <type_traits>

#include "blas/lapack/fortran_call.h"
#include "blas/matrix.h"
#include "blas/scratch.h"
#include "ndops/dispatch.h"
#include "ndops/function_ref.h"
#include "ndops/ndarray.h"

/// Calls LAPACK's routine sNAME or dNAME, as T is float or double.
#define NDOPS_LAPACK(T, NAME, ...)            \
  ::sd::blas::callFortran([&] {               \
    if constexpr (std::is_same_v<T, float>) { \
      LAPACK_s##NAME(__VA_ARGS__);            \
    } else {                                  \
      LAPACK_d##NAME(__VA_ARGS__);            \
    }                                         \
  })

namespace sd::blas {

/// New column-major matrices, one after another, with the batch and the compute type of `model`.
NDArray newMatrices(const NDArray& model, LongType rows, LongType columns);

/// The same, each the first columns of an identity matrix.
NDArray newIdentities(const NDArray& model, LongType rows, LongType columns);

/// A dense vector for each matrix of `model`.
NDArray newVectors(const NDArray& model, LongType length, DataType type);

NDArray columnMajorCopy(const NDArray& x);

/// Like newMatrices, but row-major.
NDArray newRowMajorMatrices(const NDArray& model, LongType rows, LongType columns);

/// One of newMatrices, with its extents as LAPACK takes them.
template <class T>
struct ColumnMajor {
  ColumnMajor(const NDArray& matrices, LongType index)
      : rows(static_cast<int>(matrices.sizeAt(-2))),
        columns(static_cast<int>(matrices.sizeAt(-1))),
        data(matrices.data<T>() + index * rows * columns) {}

  T& operator()(LongType row, LongType column) const { return data[row + column * rows]; }
  Matrix<T> matrix() const { return {data, rows, columns, 1, rows}; }

  int rows;
  int columns;
  T* data;
};

/// One of dense, row-major matrices.
template <class T>
Matrix<T> rowMajor(const NDArray& matrices, LongType index) {
  const LongType rows = matrices.sizeAt(-2);
  const LongType columns = matrices.sizeAt(-1);
  return {matrices.data<T>() + index * rows * columns, rows, columns, columns};
}

/// Calls `body(index)` for each of `matrices`, unless they are empty.
void forEachIndex(const NDArray& matrices, FunctionRef<void(LongType)> body);

/// The same for `body<T>(index)`.
template <class Body>
void forEachMatrix(const NDArray& matrices, const Body& body) {
  dispatch<RealTypes>(matrices.dataType(), [&]<class T>() {
    forEachIndex(matrices, [&](LongType index) { body.template operator()<T>(index); });
  });
}

/// Calls `routine(work, length)` twice: to ask how much working memory it wants, and with that.
template <class T, class Routine>
void withWorkspace(const Routine& routine) {
  T wanted = 0;
  int length = -1;
  routine(&wanted, &length);

  // As a float, the answer may have been rounded down.
  const double enough = std::ceil(wanted * (1 + 1e-6));
  require(enough >= 1 && enough <= std::numeric_limits<int>::max(),
          "the matrix is too large for LAPACK's 32-bit sizes");
  length = static_cast<int>(enough);
  routine(Scratch<T>(length).data(), &length);
}

/// LAPACK's iterations may never end on NaN or an infinity.
template <class T>
void requireFinite(const ColumnMajor<T>& a, LongType index) {
  int isFinite = 1;
  for (LongType k = 0; k < LongType{a.rows} * a.columns; ++k) {
    isFinite &= std::abs(a.data[k]) <= std::numeric_limits<T>::max();
  }
  require(isFinite != 0, "matrix {} holds NaN or an infinity", index);
}

}  // namespace sd::blas
