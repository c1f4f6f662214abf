// One product of floats or doubles. Most go by Goto's scheme: a block of b is packed into panels
// that stay in the second-level cache, and the rows of a pass over it where they lie. Products with
// few rows or columns read both factors in place.
#include <algorithm>

#include "blas/gemm/blocking.h"
#include "blas/gemm/panels.h"
#include "blas/gemm/partition.h"
#include "blas/product.h"
#include "blas/scratch.h"

namespace sd::blas {
namespace {

// With so few rows or columns in c, packing the other operand costs more than multiplying by it.
constexpr LongType kMostRowsForDots = 4;
constexpr LongType kLeastDepthForDots = 16;

// As many rows of b as the processor can prefetch side by side.
constexpr LongType kStreamedRows = 8;

/// c = alpha a b + beta c.
template <class T>
struct Product {
  Product transposed() const {
    return {b.transposed(), a.transposed(), c.transposed(), alpha, beta};
  }

  Product part(const Rectangle& place) const {
    return {a.rowRange(place.top, place.rows), b.columnRange(place.left, place.columns),
            place.of(c), alpha, beta};
  }

  Product columnRange(LongType first, LongType count) const {
    return part({0, c.rows, first, std::min(count, c.columns - first)});
  }

  /// What `count` rows of b, from `first` on, contribute.
  Product depthRange(LongType first, LongType count) const {
    count = std::min(count, b.rows - first);
    return {a.columnRange(first, count), b.rowRange(first, count), c, alpha, first == 0 ? beta : 1};
  }

  template <class Body>
  void share(LongType unit, const Body& body) const {
    partition<T>({c.rows, c.columns}, b.rows, unit,
                 [&](const Rectangle& place) { body(part(place)); });
  }

  Matrix<const T> a;
  Matrix<const T> b;
  Matrix<T> c;
  T alpha;
  T beta;
};

template <class T>
bool suitsDots(const Product<T>& p) {
  return p.a.rows <= kMostRowsForDots && p.b.rowStride == 1 && p.b.rows >= kLeastDepthForDots;
}

template <class T>
void multiplyByDots(const MicroKernels<T>& kernels, Product<T> p) {
  const Scratch<T> memory(p.a.hasDenseRows() ? 0 : p.a.rows * p.a.columns);
  if (!p.a.hasDenseRows()) {
    const Matrix<T> dense = {memory.data(), p.a.rows, p.a.columns, p.a.columns};
    copyMatrix(p.a, dense);
    p.a = dense;
  }

  p.share(1, [&](const Product<T>& part) {
    kernels.dots(part.a, part.b.transposed(), part.c, part.alpha, part.beta);
  });
}

/// The rows of b to take at a time. It settles the order of the sums, so ask it of a whole product.
template <class T>
LongType depthStepFor(const MicroKernels<T>& kernels, const Product<T>& p) {
  const bool isStreamed = p.a.rows <= kTileRows && p.b.columnStride == 1 && !fitsLevel1(p.b) &&
                          p.b.columns > kernels.panelColumns;
  return evenStep(p.b.rows, isStreamed ? kStreamedRows : blocking<T>().depth);
}

template <class T>
void multiplyInPlace(const MicroKernels<T>& kernels, const Product<T>& p, LongType depthStep) {
  for (LongType k = 0; k < p.b.rows; k += depthStep) {
    const Product<T> part = p.depthRange(k, depthStep);
    multiplyBlock(part.a, panelsInPlace(kernels, part.b), part.c, part.alpha, part.beta);
  }
}

template <class T>
void multiplyPacking(const MicroKernels<T>& kernels, const Product<T>& p, LongType depthStep) {
  // A shallow block can be wider.
  const Blocking usual = blocking<T>();
  const LongType mostColumns = usual.columns * std::max<LongType>(1, usual.depth / 2 / depthStep);
  const LongType width = kernels.panelColumns;
  const LongType blockColumns =
      evenStep(divideRoundingUp(p.b.columns, width), mostColumns / width) * width;
  const Scratch<T> memory(blockColumns * depthStep);

  for (LongType left = 0; left < p.b.columns; left += blockColumns) {
    const Product<T> block = p.columnRange(left, blockColumns);
    for (LongType k = 0; k < p.b.rows; k += depthStep) {
      const Product<T> part = block.depthRange(k, depthStep);
      const bool hasNext = p.b.columnStride == 1 && k + depthStep < p.b.rows;
      multiplyBlock(part.a, packPanels(kernels, part.b, memory.data()), part.c, part.alpha,
                    part.beta,
                    hasNext ? block.depthRange(k + depthStep, depthStep).b : Matrix<const T>{});
    }
  }
}

template <class T>
void multiplyByTiles(const MicroKernels<T>& kernels, const Product<T>& p, LongType depthStep) {
  // Packing pays only if b is read more than once, and cannot stay in cache as it is. A last
  // vector that is not whole must be packed in any case.
  const LongType columns = p.b.columns;
  LongType inPlace = 0;
  if (p.b.columnStride == 1 && (p.a.rows <= kTileRows || fitsLevel1(p.b))) {
    inPlace = columns % kernels.lanes == 0 ? columns : columns & -kernels.panelColumns;
  }

  if (inPlace > 0) multiplyInPlace(kernels, p.columnRange(0, inPlace), depthStep);
  if (inPlace < columns) multiplyPacking(kernels, p.columnRange(inPlace, columns), depthStep);
}

template <class T>
void gemm(Product<T> p) {
  if (p.c.rows == 0 || p.c.columns == 0) return;
  if (p.b.rows == 0) return scale(p.c, p.beta);

  const MicroKernels<T>& kernels = microKernels<T>();
  if (suitsDots(p)) return multiplyByDots(kernels, p);
  if (suitsDots(p.transposed())) return multiplyByDots(kernels, p.transposed());

  // Vectors run along the rows of c, so a single column does better as a single row.
  if (!p.c.hasDenseRows() || (p.c.columns == 1 && p.c.rowStride == 1)) p = p.transposed();

  // A single row that is no wider than a tile does better to stay in registers.
  if (p.c.rows == 1 && p.b.columnStride == 1 && p.c.columns > 2 * kernels.panelColumns) {
    p.share(kernels.lanes, [&](const Product<T>& part) {
      scale(part.c, part.beta);
      kernels.addWeightedRows(part.a, part.b, part.c.data, part.alpha);
    });
    return;
  }

  const LongType depthStep = depthStepFor(kernels, p);
  const LongType unit = p.c.columns >= blocking<T>().columns ? kernels.panelColumns : kernels.lanes;
  p.share(unit, [&](const Product<T>& part) { multiplyByTiles(kernels, part, depthStep); });
}

}  // namespace

void multiply(Matrix<const float> a, Matrix<const float> b, Matrix<float> c, float alpha,
              float beta) {
  gemm<float>({a, b, c, alpha, beta});
}

void multiply(Matrix<const double> a, Matrix<const double> b, Matrix<double> c, double alpha,
              double beta) {
  gemm<double>({a, b, c, alpha, beta});
}

}  // namespace sd::blas
