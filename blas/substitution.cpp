#include "blas/substitution.h"

#include <algorithm>
#include <cmath>

#include "blas/blocked_product.h"
#include "blas/scratch.h"
#include "simd/target.h"

namespace sd::blas {
namespace {

// The rows that are brought up to date together. No vector has more lanes.
constexpr LongType kBandRows = 16;
constexpr LongType kLargestOrder = 400;

/// Takes from `count` rows of x, from row `top` on, their multiples of rows [first, top), and then
/// scales them. t holds the factors.
template <class T>
void eliminate(Matrix<const T> t, Matrix<T> x, LongType first, LongType top, LongType count,
               T scale = 1) {
  multiplyUnpacked<T>({t.rowRange(top, count).columnRange(first, top - first),
                       x.rowRange(first, top - first), x.rowRange(top, count), -scale, scale});
}

template <class T>
Matrix<T> withRowsReversed(Matrix<T> m) {
  return {m.data + (m.rows - 1) * m.rowStride, m.rows, m.columns, -m.rowStride, m.columnStride};
}

}  // namespace

bool suitsSubstitution(LongType order) {
  // From this order on, a vector that passes the end of a row stays inside the next row.
  return order >= kBandRows && order <= kLargestOrder && simd::target() != simd::Target::Baseline;
}

template <class T>
LongType factorCholeskyByRows(Matrix<T> a) {
  const LongType n = a.rows;
  const Matrix<const T> lower = a.transposed();

  for (LongType top = 0; top < n; top += kBandRows) {
    const LongType end = std::min(top + kBandRows, n);
    const Matrix<T> right = a.columnRange(top, n - top);
    if (top > 0) eliminate(lower, right, 0, top, end - top);

    for (LongType i = top; i < end; ++i) {
      T pivot = a.data[i * n + i];
      for (LongType k = top; k < i; ++k) pivot -= a.data[k * n + i] * a.data[k * n + i];
      if (!(pivot > 0)) return i;

      const T root = std::sqrt(pivot);
      eliminate(lower, right, top, i, 1, 1 / root);
      a.data[i * n + i] = root;
    }
  }
  return n;
}

template <class T>
void invertFactors(Matrix<T> lu) {
  // The columns of the inverse are the rows of x = L⁻ᵀ U⁻ᵀ. A vector may pass its last one.
  const LongType n = lu.rows;
  const Scratch<T> memory(n * n + kBandRows);
  const Matrix<T> x = {memory.data(), n, n, n};
  std::fill_n(x.data, n * n + kBandRows, T{0});

  const Matrix<const T> turned = lu.transposed();
  for (LongType top = 0; top < n; top += kBandRows) {
    const LongType end = std::min(top + kBandRows, n);
    if (top > 0) eliminate(turned, x.columnRange(0, top), 0, top, end - top);

    for (LongType i = top; i < end; ++i) {
      x.data[i * n + i] = 1;
      eliminate(turned, x.columnRange(0, end), top, i, 1, 1 / lu.data[i * n + i]);
    }
  }

  // Read from its last row and column, an upper triangle is a lower one.
  const Matrix<const T> mirrored = withRowsReversed(withRowsReversed(lu).transposed());
  for (LongType top = 0; top < n; top += kBandRows) {
    const LongType end = std::min(top + kBandRows, n);
    if (top > 0) eliminate(mirrored, withRowsReversed(x), 0, top, end - top);
    for (LongType i = top + 1; i < end; ++i) eliminate(mirrored, withRowsReversed(x), top, i, 1);
  }
  std::copy_n(x.data, n * n, lu.data);
}

template LongType factorCholeskyByRows(Matrix<float>);
template LongType factorCholeskyByRows(Matrix<double>);
template void invertFactors(Matrix<float>);
template void invertFactors(Matrix<double>);

}  // namespace sd::blas
