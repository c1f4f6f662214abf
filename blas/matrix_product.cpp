// One product of floats or doubles: which kernel takes it, and how threads share it.
#include <algorithm>

#include "blas/packed_matrix.h"
#include "blas/product_loops.h"
#include "blas/vendor_product.h"
#include "ndops/parallel.h"
#include "simd/target.h"
#include "threads/team.h"

namespace sd::blas {
namespace {

// With so few rows or columns in c, packing the other operand costs more than multiplying by it.
constexpr LongType kMostRowsForDots = 4;
constexpr LongType kLeastDepthForDots = 16;

// A single row of c that is shorter does better to stay in registers.
constexpr LongType kLeastColumnsForWeightedRows = 512;

// Bringing an operand into cache costs about as much as this many more rows or columns of c.
constexpr LongType kFetchCost = 12;

// The extents from which the vendors' kernels keep up with ours: with vectors, and without.
constexpr LongType kLeastVendorExtent = 1536;
constexpr LongType kLeastVendorExtentWithoutVectors = 32;

template <class T>
void scale(Matrix<T> c, T beta) {
  for (LongType i = 0; i < c.rows; ++i) {
    for (LongType j = 0; j < c.columns; ++j) {
      T& element = c.data[i * c.rowStride + j * c.columnStride];
      element = beta == 0 ? 0 : beta * element;
    }
  }
}

template <class T>
Product<T> transposed(const Product<T>& p) {
  return {p.b.transposed(), p.a.transposed(), p.c.transposed(), p.alpha, p.beta};
}

template <class T>
bool suitsDots(const Product<T>& p) {
  return p.a.rows <= kMostRowsForDots && p.b.rowStride == 1 && p.b.rows >= kLeastDepthForDots;
}

template <class T>
bool suitsWeightedRows(const Product<T>& p) {
  return p.a.rows == 1 && p.b.columnStride == 1 && p.c.columnStride == 1 &&
         p.c.columns >= kLeastColumnsForWeightedRows;
}

template <class T>
bool suitsVendor(const Product<T>& p) {
  const bool hasVectors = simd::target() != simd::Target::Baseline;
  return std::min({p.c.rows, p.c.columns, p.b.rows}) >=
             (hasVectors ? kLeastVendorExtent : kLeastVendorExtentWithoutVectors) &&
         GemmOperand(p.a).isValid && GemmOperand(p.b).isValid && GemmOperand(p.c).isValid &&
         isVendorTuned(dataTypeOf<T>());
}

/// A division of c into one rectangle for each thread.
struct Grid {
  LongType rows;
  LongType columns;
};

/// Columns are divided in multiples of `unit`.
template <class T>
Grid gridFor(const Product<T>& p, LongType unit) {
  const auto costOf = [&](Grid piece) {
    return static_cast<double>(piece.rows + kFetchCost) *
           static_cast<double>(piece.columns + kFetchCost) * static_cast<double>(p.b.rows);
  };

  // In the time of a cheap operation on one element, a tile gets through 128 bytes of products.
  constexpr double kLeastCost = kGrain * 128.0 / sizeof(T);

  Grid best = {p.c.rows, p.c.columns};
  const double shares = costOf(best) / kLeastCost;
  if (shares < 2) return best;

  const auto threads = static_cast<LongType>(std::min<double>(shares, Team().size()));
  for (LongType across = threads; across >= 1; --across) {
    const LongType columns = divideRoundingUp(divideRoundingUp(p.c.columns, across), unit) * unit;
    const Grid piece = {divideRoundingUp(p.c.rows, threads / across),
                        std::min(columns, p.c.columns)};
    if (costOf(piece) < costOf(best)) best = piece;
  }
  return best;
}

/// Calls `body(part, firstColumn)` for parts that make up the product.
template <class T, class Body>
void shareOut(const Product<T>& p, LongType unit, const Body& body) {
  const Grid piece = gridFor(p, unit);
  if (piece.rows == p.c.rows && piece.columns == p.c.columns) {
    body(p, 0);
    return;
  }

  const LongType across = divideRoundingUp(p.c.columns, piece.columns);
  parallel_for(
      across * divideRoundingUp(p.c.rows, piece.rows), 1, [&](LongType begin, LongType end) {
        for (LongType k = begin; k < end; ++k) {
          const LongType top = k / across * piece.rows;
          const LongType left = k % across * piece.columns;
          const LongType rows = std::min(piece.rows, p.c.rows - top);
          const LongType columns = std::min(piece.columns, p.c.columns - left);
          body(Product<T>{p.a.rowRange(top, rows), p.b.columnRange(left, columns),
                          p.c.rowRange(top, rows).columnRange(left, columns), p.alpha, p.beta},
               left);
        }
      });
}

template <class T>
void multiplyByDots(Product<T> p) {
  const Scratch<T> dense(p.a.hasDenseRows() ? 0 : p.a.rows * p.a.columns);
  if (!p.a.hasDenseRows()) {
    for (LongType i = 0; i < p.a.rows; ++i) {
      for (LongType k = 0; k < p.a.columns; ++k) {
        dense[i * p.a.columns + k] = p.a.data[i * p.a.rowStride + k * p.a.columnStride];
      }
    }
    p.a = {dense.data(), p.a.rows, p.a.columns, p.a.columns};
  }

  shareOut(p, 1, [](const Product<T>& part, LongType) {
    productLoops<T>().dots(part.a, part.b.transposed(), part.c, part.alpha, part.beta);
  });
}

template <class T>
void multiplyMatrices(Product<T> p) {
  if (p.c.rows == 0 || p.c.columns == 0) return;
  if (p.b.rows == 0) return scale(p.c, p.beta);
  if (suitsDots(p)) return multiplyByDots(p);
  if (suitsDots(transposed(p))) return multiplyByDots(transposed(p));

  // Vectors run along the rows of c, so a single column does better as a single row.
  if (!p.c.hasDenseRows() || (p.c.columns == 1 && p.c.rowStride == 1)) p = transposed(p);

  const LongType unit = productLoops<T>().lanes;
  if (suitsWeightedRows(p)) {
    shareOut(p, unit, [](const Product<T>& part, LongType) {
      scale(part.c, part.beta);
      productLoops<T>().addWeightedRows(part.a, part.b, part.c.data, part.alpha);
    });
  } else if (suitsVendor(p)) {
    shareOut(p, unit, [](const Product<T>& part, LongType) { multiplyByVendor(part); });
  } else {
    const LongType step = depthStepFor(p);
    shareOut(p, unit, [step](const Product<T>& part, LongType) { multiplyInBlocks(part, step); });
  }
}

template <class T>
LongType paddedColumns(LongType columns) {
  const LongType width = productLoops<T>().panelColumns;
  return divideRoundingUp(columns, width) * width;
}

}  // namespace

void multiply(Matrix<const float> a, Matrix<const float> b, Matrix<float> c, float alpha,
              float beta) {
  multiplyMatrices<float>({a, b, c, alpha, beta});
}

void multiply(Matrix<const double> a, Matrix<const double> b, Matrix<double> c, double alpha,
              double beta) {
  multiplyMatrices<double>({a, b, c, alpha, beta});
}

template <class T>
PackedMatrix<T>::PackedMatrix(Matrix<const T> b)
    : panels_(checkedProduct(b.rows, paddedColumns<T>(b.columns))) {
  if (b.rows == 0) return;

  const LongType width = productLoops<T>().panelColumns;
  parallel_for(divideRoundingUp(b.columns, width), grainFor(b.rows * width),
               [&](LongType begin, LongType end) {
                 const LongType left = begin * width;
                 packIntoPanels(b.columnRange(left, std::min(end * width, b.columns) - left),
                                panels_.data() + left * b.rows);
               });
}

template <class T>
void PackedMatrix<T>::multiply(Matrix<const T> a, Matrix<T> c, T beta) const {
  if (c.rows == 0 || c.columns == 0) return;
  if (a.columns == 0) return scale(c, beta);

  const Matrix<const T> extents = {panels_.data(), a.columns, c.columns, 0, 0};
  shareOut(Product<T>{a, extents, c, 1, beta}, productLoops<T>().panelColumns,
           [&](const Product<T>& part, LongType left) {
             multiplyByPanels(part, panels_.data() + left * a.columns);
           });
}

template class PackedMatrix<float>;
template class PackedMatrix<double>;

}  // namespace sd::blas
