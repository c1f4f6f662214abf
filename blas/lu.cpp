#include <algorithm>
#include <numeric>

#include "blas/factorisations.h"
#include "blas/lapack_batch.h"
#include "blas/substitution.h"

namespace sd::blas {
namespace {

/// A pivot is what a subtraction left. If that is within its rounding error, no digit is known.
template <class T>
void requireRegular(const ColumnMajor<T>& lu, LongType index) {
  const T epsilon = std::numeric_limits<T>::epsilon();
  for (int k = 0; k < lu.rows; ++k) {
    T error = 0;
    for (int j = 0; j < k; ++j) error += std::abs(epsilon * lu(k, j) * lu(j, k));
    require(!(std::abs(lu(k, k)) <= error), "matrix {} is singular", index);
  }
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
    int* swaps = swaps_.data<int>() + index * a.rows;
    int info = 0;
    NDOPS_LAPACK(T, getrf, &a.rows, &a.rows, a.data, &a.rows, swaps, &info);
  });
}

NDArray LuFactors::permutations() const {
  NDArray result = swaps_.ulike();
  const LongType n = swaps_.sizeAt(-1);
  forEachIndex(factors_, [&](LongType index) {
    const int* swaps = swaps_.data<int>() + index * n;
    int* rows = result.data<int>() + index * n;
    std::iota(rows, rows + n, 0);
    for (LongType k = 0; k < n; ++k) std::swap(rows[k], rows[swaps[k] - 1]);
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
      fraction = std::frexp(fraction * (swaps[k] == k + 1 ? lu(k, k) : -lu(k, k)), &shift);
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
  NDArray solutions = columnMajorCopy(b);
  if (solutions.isEmpty()) return solutions;

  forEachMatrix(factors_, [&]<class T>(LongType index) {
    const ColumnMajor<T> lu(factors_, index);
    const ColumnMajor<T> x(solutions, index);
    requireRegular(lu, index);

    int info = 0;
    NDOPS_LAPACK(T, getrs, "N", &x.rows, &x.columns, lu.data, &x.rows,
                 swaps_.data<int>() + index * x.rows, x.data, &x.rows, &info);
  });
  return solutions;
}

NDArray LuFactors::inverse() && {
  forEachMatrix(factors_, [&]<class T>(LongType index) {
    const ColumnMajor<T> lu(factors_, index);
    const int* swaps = swaps_.data<int>() + index * lu.rows;
    requireRegular(lu, index);

    if (suitsSubstitution(lu.rows)) {
      invertFactors<T>({lu.data, lu.rows, lu.rows, 1, lu.rows});
      for (int k = lu.rows - 1; k >= 0; --k) {
        T* column = &lu(0, k);
        if (swaps[k] != k + 1) std::swap_ranges(column, column + lu.rows, &lu(0, swaps[k] - 1));
      }
      return;
    }
    withWorkspace<T>([&](T* work, const int* length) {
      int info = 0;
      NDOPS_LAPACK(T, getri, &lu.rows, lu.data, &lu.rows, swaps, work, length, &info);
    });
  });
  return std::move(factors_);
}

}  // namespace sd::blas
