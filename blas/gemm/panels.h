// Products with a right-hand factor that is ready for the micro-kernels, on the calling thread. An
// element's bits do not depend on how many of its neighbours are computed with it, so threads may
// divide c as they like.
#pragma once

#include <algorithm>

#include "blas/gemm/micro_kernels.h"

namespace sd::blas {

/// A factor b as strips of `kernels->panelColumns` columns, whose rows can be read in whole
/// vectors. A matrix with such rows is like panels that lie side by side.
template <class T>
struct Panels {
  /// `column` is the first of a panel.
  Panels from(LongType row, LongType column) const {
    const T* corner = data + row * rowStride + column / kernels->panelColumns * panelStride;
    return {kernels, corner, rowStride, panelStride};
  }

  const MicroKernels<T>* kernels;
  const T* data;
  LongType rowStride;
  LongType panelStride;
};

template <class T>
Panels<T> panelsInPlace(const MicroKernels<T>& kernels, Operand<T> b) {
  return {&kernels, b.data, b.rowStride, kernels.panelColumns};
}

/// The columns that each packed panel takes up.
template <class T>
LongType panelWidth(const MicroKernels<T>& kernels, LongType columns) {
  return std::min<LongType>(kernels.panelColumns, roundUp(columns, kernels.lanes));
}

/// `memory` has room for the rows of b, each rounded up to whole panels.
template <class T>
Panels<T> packPanels(const MicroKernels<T>& kernels, Operand<T> b, T* memory);

/// The matrix of data[rowOffsets[i] + columnOffsets[j]]. Any strided array is one, with some of its
/// axes as the rows and the others as the columns.
template <class T>
struct IndexedMatrix {
  IndexedMatrix columnRange(LongType first, LongType count) const {
    if (columnOffsets == nullptr) return {data + first, rows, count, rowOffsets};
    return {data, rows, count, rowOffsets, columnOffsets + first};
  }

  T* data;
  LongType rows;
  LongType columns;
  const LongType* rowOffsets;

  /// Null for a result, whose rows are dense.
  const LongType* columnOffsets = nullptr;
};

/// c = alpha a b + beta c as one block, for a b that stays in cache. The depth may be 0. `next` is
/// what the caller will read next, which the last tiles fetch.
template <class T>
void multiplyBlock(Operand<T> a, Panels<T> b, Matrix<T> c, T alpha, T beta, Operand<T> next = {});

/// c = a b + beta c, for a b of any size.
template <class T>
void multiplyByPanels(Operand<T> a, Panels<T> b, Matrix<T> c, T beta);

/// The same, where beta multiplies `bias` in place of each row of c unless that is null.
template <class T>
void multiplyByPanels(IndexedMatrix<const T> a, Panels<T> b, IndexedMatrix<T> c, T beta,
                      const T* bias);

}  // namespace sd::blas
