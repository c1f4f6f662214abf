#include "blas/lapack/triangular.h"

#include <algorithm>

#include "blas/gemm/blocking.h"
#include "blas/gemm/panels.h"
#include "blas/lapack/vector_kernels.h"
#include "blas/product.h"
#include "blas/scratch.h"
#include "simd/target.h"

namespace sd::blas {
namespace {

enum class Action { Solve, Multiply };

// Larger triangles are halved, which leaves most of the work to GEMM.
constexpr LongType kLargestBlock = 128;

// Twice the multiply-adds that take as long as packing a panel and unpacking it.
constexpr LongType kMostForSubstitution = 256;

// A multiple of every target's vector.
template <class T>
constexpr LongType kWidestVector = simd::kVectorBytes / sizeof(T);

/// For a lower t, and an x that is a packed panel. The rows that are done are the micro-kernels' b.
template <class T>
void applyToPanel(Action action, const MicroKernels<T>& kernels, Triangular<T> t, Matrix<T> x) {
  const LongType strips = divideRoundingUp(x.rows, kTileRows);
  for (LongType k = 0; k < strips; ++k) {
    const LongType top = (action == Action::Solve ? k : strips - 1 - k) * kTileRows;
    const Matrix<T> strip = x.rowRange(top, std::min<LongType>(kTileRows, x.rows - top));
    const Matrix<const T> corner = t.diagonalBlock(top, strip.rows).matrix;
    const auto addRowsAbove = [&](T factor) {
      if (top == 0) return;
      multiplyBlock<T>(t.matrix.rowRange(top, strip.rows).columnRange(0, top),
                       panelsInPlace(kernels, x), strip, factor, 1);
    };

    if (action == Action::Solve) {
      addRowsAbove(-1);
      vectorKernels<T>().solveLower(corner, t.hasUnitDiagonal, strip);
    } else {
      vectorKernels<T>().multiplyLower(corner, t.hasUnitDiagonal, strip);
      addRowsAbove(1);
    }
  }
}

/// Solves one number at a time, which is quickest for a few.
template <class T>
void substitute(Triangular<T> t, Matrix<T> x) {
  for (LongType step = 0; step < x.rows; ++step) {
    const LongType i = t.isLower ? step : x.rows - 1 - step;
    const LongType known = t.isLower ? 0 : i + 1;
    for (LongType j = 0; j < x.columns; ++j) {
      T rest = x(i, j);
      for (LongType k = known; k < known + step; ++k) rest -= t.matrix(i, k) * x(k, j);
      x(i, j) = t.hasUnitDiagonal ? rest : rest / t.matrix(i, i);
    }
  }
}

template <class T>
void applyBlock(Action action, Triangular<T> t, Matrix<T> x) {
  const MicroKernels<T>& kernels = microKernels<T>();
  const LongType width = kMostTileVectors * kWidestVector<T>;
  const LongType cost = x.rows * width * (2 + x.rows / 2 / kProductsPerElement<T>);

  // Read from its last row and column, an upper triangle is a lower one.
  const bool isReversed = !t.isLower;
  if (isReversed)
    t.matrix = t.matrix.withRowsReversed().transposed().withRowsReversed().transposed();

  parallel_for(divideRoundingUp(x.columns, width), grainFor(cost),
               [&](LongType begin, LongType end) {
                 const Scratch<T> memory(x.rows * width);
                 for (LongType left = begin * width; left < std::min(end * width, x.columns);
                      left += width) {
                   const Matrix<T> part = x.columnRange(left, std::min(width, x.columns - left));
                   const LongType padded = roundUp(part.columns, kWidestVector<T>);
                   const Matrix<T> panel = {memory.data(), x.rows, padded, padded};

                   if (padded > part.columns) std::fill_n(panel.data, x.rows * padded, T{0});
                   copyMatrix(part, panel.columnRange(0, part.columns));
                   applyToPanel(action, kernels, t, isReversed ? panel.withRowsReversed() : panel);
                   copyMatrix(panel.columnRange(0, part.columns), part);
                 }
               });
}

template <class T>
void apply(Action action, Triangular<T> t, Matrix<T> x) {
  if (x.rows == 0 || x.columns == 0 || (x.rows == 1 && t.hasUnitDiagonal)) return;
  if (action == Action::Solve && x.rows * x.rows * x.columns <= kMostForSubstitution) {
    return substitute(t, x);
  }
  if (x.rows <= kLargestBlock) return applyBlock(action, t, x);

  // The rows of one half depend on those of the other, which is the first in a lower triangle.
  const LongType half = roundUp(x.rows / 2, kWidestVector<T>);
  const LongType leading = t.isLower ? 0 : half;
  const LongType following = t.isLower ? half : 0;
  const Matrix<T> leader = x.rowRange(leading, t.isLower ? half : x.rows - half);
  const Matrix<T> follower = x.rowRange(following, x.rows - leader.rows);
  const Matrix<const T> coupling =
      t.matrix.rowRange(following, follower.rows).columnRange(leading, leader.rows);

  if (action == Action::Solve) {
    apply(action, t.diagonalBlock(leading, leader.rows), leader);
    multiply(coupling, leader, follower, T{-1}, T{1});
    apply(action, t.diagonalBlock(following, follower.rows), follower);
  } else {
    apply(action, t.diagonalBlock(following, follower.rows), follower);
    multiply(coupling, leader, follower, T{1}, T{1});
    apply(action, t.diagonalBlock(leading, leader.rows), leader);
  }
}

/// gemmt for the columns of one panel, where c has dense rows.
template <class T>
void updateStrip(Matrix<const T> a, Matrix<const T> b, Matrix<T> c, LongType left, LongType width,
                 bool isLower, T alpha, T beta) {
  const MicroKernels<T>& kernels = microKernels<T>();
  const LongType depthStep = evenStep(b.rows, blocking<T>().depth);
  const Scratch<T> panel(depthStep * roundUp(width, kMostTileVectors * kWidestVector<T>));

  // Tiles also fill the wrong half of the square on the diagonal, which gets its values back.
  const Matrix<T> square = c.rowRange(left, width).columnRange(left, width);
  const Scratch<T> memory(width * width);
  const Matrix<T> original = {memory.data(), width, width, width};
  copyMatrix(square, original);

  const LongType top = isLower ? left : 0;
  const LongType rows = isLower ? c.rows - left : left + width;
  for (LongType k = 0; k < b.rows; k += depthStep) {
    const LongType depth = std::min(depthStep, b.rows - k);
    multiplyBlock<T>(
        a.rowRange(top, rows).columnRange(k, depth),
        packPanels(kernels, b.rowRange(k, depth).columnRange(left, width), panel.data()),
        c.rowRange(top, rows).columnRange(left, width), alpha, k == 0 ? beta : 1);
  }

  for (LongType i = 0; i < width; ++i) {
    const LongType first = isLower ? i + 1 : 0;
    std::copy_n(&original(i, first), isLower ? width - first : i, &square(i, first));
  }
}

}  // namespace

template <class T>
void trsm(Triangular<T> t, Matrix<T> x) {
  apply(Action::Solve, t, x);
}

template <class T>
void trmm(Triangular<T> t, Matrix<T> x) {
  apply(Action::Multiply, t, x);
}

template <class T>
void gemmt(Operand<T> a, Operand<T> b, Matrix<T> c, bool isLower, T alpha, T beta) {
  if (!c.hasDenseRows()) {
    return gemmt(b.transposed(), a.transposed(), c.transposed(), !isLower, alpha, beta);
  }

  const LongType n = c.rows;
  const LongType depth = a.columns;
  for (LongType i = 0; depth == 0 && i < n; ++i) {
    scale(c.rowRange(i, 1).columnRange(isLower ? 0 : i, isLower ? i + 1 : n - i), beta);
  }
  if (n == 0 || depth == 0) return;

  // Every strip reads most of a, so its rows are made dense once.
  const LongType width = kMostTileVectors * kWidestVector<T>;
  const LongType strips = divideRoundingUp(n, width);
  const Scratch<T> memory(a.hasDenseRows() ? 0 : n * depth);
  if (!a.hasDenseRows()) {
    const Matrix<T> dense = {memory.data(), n, depth, depth};
    parallel_for(strips, grainFor(width * depth), [&](LongType begin, LongType end) {
      const LongType rows = std::min(end * width, n) - begin * width;
      copyMatrix(a.rowRange(begin * width, rows), dense.rowRange(begin * width, rows));
    });
    a = dense;
  }

  // Long and short strips take turns, so that any range of them is about as much work as another.
  const LongType cost = n / 2 * width * (1 + depth / kProductsPerElement<T>);
  parallel_for(strips, grainFor(cost), [&](LongType begin, LongType end) {
    for (LongType k = begin; k < end; ++k) {
      const LongType left = (k % 2 == 0 ? k / 2 : strips - 1 - k / 2) * width;
      updateStrip(a, b, c, left, std::min(width, n - left), isLower, alpha, beta);
    }
  });
}

template void trsm(Triangular<float>, Matrix<float>);
template void trsm(Triangular<double>, Matrix<double>);
template void trmm(Triangular<float>, Matrix<float>);
template void trmm(Triangular<double>, Matrix<double>);
template void gemmt(Operand<float>, Operand<float>, Matrix<float>, bool, float, float);
template void gemmt(Operand<double>, Operand<double>, Matrix<double>, bool, double, double);

}  // namespace sd::blas
