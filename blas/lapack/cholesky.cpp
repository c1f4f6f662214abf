// Cholesky's factorisation, by halving: all but the blocks on the diagonal is level-3 work.
#include <algorithm>
#include <cmath>

#include "blas/factorisations.h"
#include "blas/gemm/panels.h"
#include "blas/lapack/batch.h"
#include "blas/lapack/triangular.h"

namespace sd::blas {
namespace {

// The rows that are brought up to date together. No vector has more lanes.
constexpr LongType kBandRows = 16;
constexpr LongType kLargestBlock = 192;

/// Like `factor`, for rows that can be read in whole vectors.
template <class T>
LongType factorByRows(Matrix<T> a) {
  const MicroKernels<T>& kernels = microKernels<T>();
  const LongType n = a.rows;

  for (LongType top = 0; top < n; top += kBandRows) {
    const LongType end = std::min(top + kBandRows, n);
    const Matrix<T> right = a.columnRange(top, roundUp(n, kBandRows) - top);

    // Takes from `count` rows, from `row` on, their multiples of rows [first, row), and scales
    // them.
    const auto eliminate = [&](LongType first, LongType row, LongType count, T factor) {
      multiplyBlock<T>(a.transposed().rowRange(row, count).columnRange(first, row - first),
                       panelsInPlace(kernels, right.rowRange(first, row - first)),
                       right.rowRange(row, count), -factor, factor);
    };

    if (top > 0) eliminate(0, top, end - top, 1);
    for (LongType i = top; i < end; ++i) {
      T pivot = a(i, i);
      for (LongType k = top; k < i; ++k) pivot -= a(k, i) * a(k, i);
      if (!(pivot > 0)) return i;

      const T root = std::sqrt(pivot);
      eliminate(top, i, 1, 1 / root);
      a(i, i) = root;
    }
  }
  return n;
}

template <class T>
LongType factorBlock(Matrix<T> a) {
  // An odd number of cache lines in a row spreads a column over all sets of the cache.
  const LongType n = a.rows;
  const LongType stride = roundUp(n, kBandRows) | kBandRows;
  const Scratch<T> memory(n * stride);
  const Matrix<T> padded = {memory.data(), n, n, stride};

  if (n % kBandRows != 0) std::fill_n(memory.data(), n * stride, T{0});
  copyMatrix(a, padded);
  const LongType pivot = factorByRows(padded);
  copyMatrix(padded, a);
  return pivot;
}

/// Replaces the upper triangle of a row-major `a` by the u with uᵀ u = a. Returns the first row
/// whose pivot is not positive, or else the order.
template <class T>
LongType factor(Matrix<T> a) {
  const LongType n = a.rows;
  if (n <= kLargestBlock) return factorBlock(a);

  const LongType half = roundUp(n / 2, kBandRows);
  const Matrix<T> head = a.rowRange(0, half).columnRange(0, half);
  const Matrix<T> side = a.rowRange(0, half).columnRange(half, n - half);
  const Matrix<T> tail = a.rowRange(half, n - half).columnRange(half, n - half);

  if (const LongType pivot = factor(head); pivot < half) return pivot;
  trsm<T>({.matrix = head.transposed(), .isLower = true}, side);
  gemmt<T>(side.transposed(), side, tail, false, -1, 1);
  return half + factor(tail);
}

}  // namespace

void factorCholesky(const NDArray& matrices) {
  forEachMatrix(matrices, [&]<class T>(LongType index) {
    const ColumnMajor<T> lower(matrices, index);
    const LongType pivot = factor(lower.matrix().transposed());
    require(pivot == lower.rows, "matrix {} is not positive definite: pivot {} is not positive",
            index, pivot);
  });
}

}  // namespace sd::blas
