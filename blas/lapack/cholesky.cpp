// Cholesky's factorisation, by halving: all but the blocks on the diagonal is level-3 work.
#include <algorithm>
#include <atomic>
#include <cmath>

#include "blas/factorisations.h"
#include "blas/gemm/panels.h"
#include "blas/lapack/batch.h"
#include "blas/lapack/triangular.h"
#include "kernels/moving/dense.h"
#include "ndops/parallel.h"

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

template <class T>
void requirePositiveDefinite(Matrix<T> a, LongType index) {
  const LongType pivot = factor(a);
  require(pivot == a.rows, "matrix {} is not positive definite: pivot {} is not positive", index,
          pivot);
}

/// Calls `body(top, rows)` for bands that stay in cache while they are transposed.
void forEachBand(LongType order, FunctionRef<void(LongType, LongType)> body) {
  constexpr LongType kRows = 32;
  const auto bands = [&](LongType begin, LongType end) {
    for (LongType top = begin * kRows; top < std::min(end * kRows, order); top += kRows) {
      body(top, std::min(kRows, order - top));
    }
  };

  // A matrix that one thread factorises should stay in that thread's cache.
  const LongType count = divideRoundingUp(order, kRows);
  parallel_for(count, order > 2 * kLargestBlock ? 1 : count, bands);
}

/// Writes the upper triangle of (x + xᵀ) / 2. Returns whether the two were within `tolerance`.
template <class T>
bool symmetrise(Matrix<const T> x, Matrix<T> upper, T tolerance) {
  const LongType n = x.rows;
  const Scratch<T> scales(n);
  for (LongType k = 0; k < n; ++k) scales[k] = std::sqrt(tolerance * x(k, k));

  std::atomic<bool> isSymmetric = true;
  forEachBand(n, [&](LongType top, LongType rows) {
    copyMatrix(x.transposed().rowRange(top, rows).columnRange(top, n - top),
               upper.rowRange(top, rows).columnRange(top, n - top));

    int isApart = 0;
    for (LongType i = top; i < top + rows; ++i) {
      const T* __restrict own = &x(i, 0);
      T* __restrict mirrored = &upper(i, 0);
      const T scale = scales[i];
      for (LongType j = i + 1; j < n; ++j) {
        const T difference = own[j] - mirrored[j];
        isApart |= std::abs(difference) > scale * scales[j];
        mirrored[j] += difference / 2;
      }
    }
    if (isApart != 0) isSymmetric = false;
  });
  return isSymmetric;
}

}  // namespace

void factorCholesky(const NDArray& matrices) {
  forEachMatrix(matrices, [&]<class T>(LongType index) {
    requirePositiveDefinite(rowMajor<T>(matrices, index), index);
  });
}

NDArray choleskyFactorOf(const NDArray& x, double tolerance) {
  NDArray u = newRowMajorMatrices(x, x.sizeAt(-1), x.sizeAt(-1));
  const NDArray dense = kernels::contiguous(x, u.dataType());

  forEachMatrix(u, [&]<class T>(LongType index) {
    require(symmetrise<T>(rowMajor<T>(dense, index), rowMajor<T>(u, index), tolerance),
            "matrix {} is not symmetric", index);
    requirePositiveDefinite(rowMajor<T>(u, index), index);
  });
  return u;
}

void transposeUpperTriangle(const NDArray& u, const NDArray& target) {
  const kernels::DenseOutput dense(target, u.dataType());
  forEachMatrix(u, [&]<class T>(LongType index) {
    const Matrix<T> source = rowMajor<T>(u, index).transposed();
    const Matrix<T> lower = rowMajor<T>(dense.array(), index);

    forEachBand(lower.rows, [&](LongType top, LongType rows) {
      copyMatrix(source.rowRange(top, rows).columnRange(0, top + rows),
                 lower.rowRange(top, rows).columnRange(0, top + rows));
      for (LongType i = top; i < top + rows; ++i) std::fill(&lower(i, i + 1), &lower(i + 1, 0), 0);
    });
  });
  dense.commit();
}

}  // namespace sd::blas
