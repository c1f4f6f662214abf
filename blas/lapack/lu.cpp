// Solving by elimination, and determinants.
#include <algorithm>
#include <numeric>

#include "blas/factorisations.h"
#include "blas/lapack/batch.h"
#include "blas/lapack/triangular.h"
#include "blas/lapack/vector_kernels.h"
#include "blas/product.h"
#include "ndops/parallel.h"

namespace sd::blas {
namespace {

constexpr LongType kPanelColumns = 16;

/// Lets row k change places with row swaps[k], for k in [first, last), where columns are dense.
template <class T>
void swapRows(Matrix<T> a, const int* swaps, LongType first, LongType last) {
  parallel_for(a.columns, grainFor(4 * (last - first)), [&](LongType begin, LongType end) {
    for (LongType j = begin; j < end; ++j) {
      T* column = &a(0, j);
      for (LongType k = first; k < last; ++k) std::swap(column[k], column[swaps[k]]);
    }
  });
}

/// By halving, for dense columns that are no more than the rows.
template <class T>
void factorLu(Matrix<T> a, int* swaps) {
  if (a.columns <= kPanelColumns) return vectorKernels<T>().factorPanel(a, swaps);

  const LongType half = roundUp(a.columns / 2, kPanelColumns);
  const Matrix<T> left = a.columnRange(0, half);
  const Matrix<T> right = a.columnRange(half, a.columns - half);
  const Matrix<T> tail = right.rowRange(half, a.rows - half);

  factorLu(left, swaps);
  swapRows(right, swaps, 0, half);
  trsm<T>({left.rowRange(0, half), true, true}, right.rowRange(0, half));
  multiply(left.rowRange(half, tail.rows), right.rowRange(0, half), tail, T{-1}, T{1});

  factorLu(tail, swaps + half);
  for (LongType k = half; k < a.columns; ++k) swaps[k] += static_cast<int>(half);
  swapRows(left, swaps, half, a.columns);
}

/// The usual size of the rounding error in pivot k. An error e in the matrix moves that pivot by
/// yᵀ e x, where x and y are the null vectors that the leading block has if the pivot is 0.
template <class T>
double errorOfPivot(const ColumnMajor<T>& lu, LongType k) {
  PoolVector<double> x(k + 1);
  PoolVector<double> y(k + 1);
  x[k] = y[k] = 1;
  for (LongType j = k; j >= 0; --j) {
    if (j < k) x[j] /= lu(j, j);
    for (LongType i = 0; i < j; ++i) x[i] -= lu(i, j) * x[j];
    for (LongType i = j + 1; i <= k; ++i) y[j] -= lu(i, j) * y[i];
  }

  // Each product l(i, p) u(p, j) of the elimination errs on its own, so their squares add up.
  double variance = 0;
  for (LongType p = 0; p < k; ++p) {
    double left = y[p] * y[p];
    double right = 0;
    for (LongType i = p + 1; i <= k; ++i) left += std::pow(y[i] * lu(i, p), 2);
    for (LongType j = p; j <= k; ++j) right += std::pow(lu(p, j) / double{lu(k, k)} * x[j], 2);
    variance += left * right;
  }

  // The running sums err too. The cap keeps large matrices from being refused on a mere chance.
  const double growth = std::clamp(std::sqrt(static_cast<double>(k) / 3), 1.0, 4.5);
  return std::numeric_limits<T>::epsilon() * growth * std::sqrt(variance) * std::abs(lu(k, k));
}

/// A pivot is what a subtraction left. If that is within its rounding error, no digit is known.
template <class T>
void requireRegular(const ColumnMajor<T>& lu, LongType index) {
  // Only the pivot that lost the most digits is looked into, and only if it lost a third of them.
  T leastLeft = std::cbrt(std::numeric_limits<T>::epsilon());
  LongType suspect = -1;

  for (LongType k = 0; k < lu.rows; ++k) {
    const T pivot = std::abs(lu(k, k));
    require(pivot != 0, "matrix {} is singular", index);

    // No multiplier exceeds 1, which gives a quick bound.
    if (!(pivot < leastLeft * vectorKernels<T>().sumOfMagnitudes(&lu(0, k), k))) continue;

    T subtracted = 0;
    for (LongType j = 0; j < k; ++j) subtracted += std::abs(lu(k, j) * lu(j, k));
    if (pivot < leastLeft * subtracted) {
      leastLeft = pivot / subtracted;
      suspect = k;
    }
  }
  require(suspect < 0 || !(std::abs(lu(suspect, suspect)) <= errorOfPivot(lu, suspect)),
          "matrix {} is singular", index);
}

NDArray onePerMatrix(const NDArray& matrices, double value) {
  NDArray result('c', matrices.dims().first(matrices.rankOf() - 2), DOUBLE);
  result.assign(value);
  return result;
}

}  // namespace

LuFactors::LuFactors(const NDArray& x)
    : factors_(columnMajorCopy(x)), swaps_(newVectors(x, x.sizeAt(-1), INT32)) {
  forEachMatrix(factors_, [&]<class T>(LongType index) {
    const ColumnMajor<T> a(factors_, index);
    factorLu(a.matrix(), swaps_.data<int>() + index * a.rows);
  });
}

NDArray LuFactors::permutations() const {
  NDArray result = swaps_.ulike();
  const LongType n = swaps_.sizeAt(-1);
  forEachIndex(factors_, [&](LongType index) {
    const int* swaps = swaps_.data<int>() + index * n;
    int* rows = result.data<int>() + index * n;
    std::iota(rows, rows + n, 0);
    for (LongType k = 0; k < n; ++k) std::swap(rows[k], rows[swaps[k]]);
  });
  return result;
}

NDArray LuFactors::determinants() const {
  NDArray result = onePerMatrix(factors_, 1);
  forEachMatrix(factors_, [&]<class T>(LongType index) {
    const ColumnMajor<T> lu(factors_, index);
    const int* swaps = swaps_.data<int>() + index * lu.rows;

    // With the exponent apart, only a result that is itself out of range overflows.
    double fraction = 1;
    int exponent = 0;
    for (int k = 0; k < lu.rows; ++k) {
      int shift = 0;
      fraction = std::frexp(fraction * (swaps[k] == k ? lu(k, k) : -lu(k, k)), &shift);
      exponent += shift;
    }
    result.data<double>()[index] = std::ldexp(fraction, exponent);
  });
  return result;
}

NDArray LuFactors::logAbsDeterminants() const {
  NDArray result = onePerMatrix(factors_, 0);
  forEachMatrix(factors_, [&]<class T>(LongType index) {
    const ColumnMajor<T> lu(factors_, index);
    double& sum = result.data<double>()[index];
    for (int k = 0; k < lu.rows; ++k) sum += std::log(std::abs(double{lu(k, k)}));
  });
  return result;
}

NDArray LuFactors::solve(const NDArray& b) const {
  NDArray sides = newRowMajorMatrices(b, b.sizeAt(-2), b.sizeAt(-1));
  copyMatrices(b, sides);
  return solveInPlace(std::move(sides));
}

NDArray LuFactors::inverse() const {
  // An identity is the same by rows as by columns.
  const NDArray identities = newIdentities(factors_, factors_.sizeAt(-1), factors_.sizeAt(-1));
  return solveInPlace(identities.view(Shape(identities.dataType(), identities.dims())));
}

NDArray LuFactors::solveInPlace(NDArray sides) const {
  if (sides.isEmpty()) return sides;

  forEachMatrix(factors_, [&]<class T>(LongType index) {
    const ColumnMajor<T> lu(factors_, index);
    requireRegular(lu, index);

    const Matrix<T> x = rowMajor<T>(sides, index);
    const int* swaps = swaps_.data<int>() + index * x.rows;
    for (LongType k = 0; k < x.rows; ++k) {
      if (swaps[k] != k) std::swap_ranges(&x(k, 0), &x(k + 1, 0), &x(swaps[k], 0));
    }
    trsm<T>({lu.matrix(), true, true}, x);
    trsm<T>({lu.matrix(), false}, x);
  });
  return sides;
}

NDArray solveTriangular(const NDArray& t, Triangle triangle, const NDArray& b) {
  NDArray solutions = newRowMajorMatrices(b, b.sizeAt(-2), b.sizeAt(-1));
  copyMatrices(b, solutions);
  if (solutions.isEmpty()) return solutions;

  const NDArray triangles = columnMajorCopy(t);
  forEachMatrix(triangles, [&]<class T>(LongType index) {
    trsm<T>({ColumnMajor<T>(triangles, index).matrix(), triangle == Triangle::Lower},
            rowMajor<T>(solutions, index));
  });
  return solutions;
}

}  // namespace sd::blas
