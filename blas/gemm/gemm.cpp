// One product of floats or doubles. Most go by Goto's scheme: a block of b is packed into panels
// that stay in the second-level cache, and the rows of a pass over it where they lie. Products with
// few rows or columns read both factors in place. A b of 16-bit floats is widened as it is packed
// or read.
#include "blas/gemm/gemm.h"

#include <algorithm>

#include "blas/gemm/blocking.h"
#include "blas/gemm/panels.h"
#include "blas/gemm/partition.h"
#include "blas/product.h"
#include "blas/scratch.h"

namespace sd::blas {
namespace {

constexpr LongType kLeastDepthForDots = 16;

// As many rows of b as the processor can prefetch side by side.
constexpr LongType kStreamedRows = 8;

// An epilogue is worth calling for this many elements, which are still in the cache.
constexpr LongType kFinishedElements = 8192;

/// The epilogue of a whole result, for a part of it.
struct Ending {
  Ending from(LongType row, LongType column) const {
    return {epilogue, top + row, left + column, isTransposed};
  }

  Ending transposed() const { return {epilogue, left, top, !isTransposed}; }

  void run(LongType rows, LongType columns) const {
    if (epilogue == nullptr) return;
    (*epilogue)(isTransposed ? Rectangle{left, columns, top, rows}
                             : Rectangle{top, rows, left, columns});
  }

  const Epilogue* epilogue = nullptr;
  LongType top = 0;
  LongType left = 0;
  bool isTransposed = false;
};

/// c = alpha a b + beta c.
template <class T, class Stored>
struct Product {
  Product transposed() const {
    return {b.transposed(), a.transposed(), c.transposed(), alpha, beta, ending.transposed()};
  }

  Product part(const Rectangle& place) const {
    return {a.rowRange(place.top, place.rows),
            b.columnRange(place.left, place.columns),
            place.of(c),
            alpha,
            beta,
            ending.from(place.top, place.left)};
  }

  Product columnRange(LongType first, LongType count) const {
    return part({0, c.rows, first, std::min(count, c.columns - first)});
  }

  /// What `count` rows of b, from `first` on, contribute. Only the last ones have an ending.
  Product depthRange(LongType first, LongType count) const {
    count = std::min(count, b.rows - first);
    return {a.columnRange(first, count),
            b.rowRange(first, count),
            c,
            alpha,
            first == 0 ? beta : 1,
            first + count == b.rows ? ending : Ending()};
  }

  template <class Body>
  void share(LongType unit, const Body& body) const {
    partition<T>({c.rows, c.columns}, b.rows, unit,
                 [&](const Rectangle& place) { body(part(place)); });
  }

  void finish() const { ending.run(c.rows, c.columns); }

  Matrix<const T> a;
  Matrix<const Stored> b;
  Matrix<T> c;
  T alpha;
  T beta;
  Ending ending;
};

template <class T, class Stored>
bool suitsDots(const Product<T, Stored>& p) {
  return p.a.rows <= kMostRowsForDots && p.b.rowStride == 1 && p.b.rows >= kLeastDepthForDots;
}

template <class T, class Stored>
void multiplyByDots(const MicroKernels<T>& kernels, Product<T, Stored> p) {
  const Scratch<T> memory(p.a.hasDenseRows() ? 0 : p.a.rows * p.a.columns);
  if (!p.a.hasDenseRows()) {
    const Matrix<T> dense = {memory.data(), p.a.rows, p.a.columns, p.a.columns};
    copyMatrix(p.a, dense);
    p.a = dense;
  }

  p.share(1, [&](const Product<T, Stored>& part) {
    kernels.template forFactor<Stored>().dots(part.a, part.b.transposed(), part.c, part.alpha,
                                              part.beta);
    part.finish();
  });
}

/// The rows of b to take at a time. It settles the order of the sums, so ask it of a whole product.
template <class T, class Stored>
LongType depthStepFor(const MicroKernels<T>& kernels, const Product<T, Stored>& p) {
  const bool isStreamed = p.a.rows <= kTileRows && p.b.columnStride == 1 && !fitsLevel1(p.b) &&
                          p.b.columns > kernels.panelColumns;
  return evenStep(p.b.rows, isStreamed ? kStreamedRows : blocking<T>().depth);
}

/// `panels` stand for b, and `next` is as for multiplyBlock.
template <class T, class Stored>
void multiplyInBands(const Product<T, Stored>& p, Panels<T> panels, Operand<T> next = {}) {
  if (p.ending.epilogue == nullptr) return multiplyBlock(p.a, panels, p.c, p.alpha, p.beta, next);

  const LongType mostRows = std::max<LongType>(kFinishedElements / p.c.columns, 4 * kTileRows);
  const LongType step = roundUp(evenStep(p.c.rows, mostRows), kTileRows);
  for (LongType top = 0; top < p.c.rows; top += step) {
    const Product<T, Stored> band = p.part({top, std::min(step, p.c.rows - top), 0, p.c.columns});
    multiplyBlock(band.a, panels, band.c, band.alpha, band.beta);
    band.finish();
  }
}

template <class T>
void multiplyInPlace(const MicroKernels<T>& kernels, const Product<T, T>& p, LongType depthStep) {
  for (LongType k = 0; k < p.b.rows; k += depthStep) {
    const Product<T, T> part = p.depthRange(k, depthStep);
    multiplyInBands(part, panelsInPlace(kernels, part.b));
  }
}

/// As packPanels, for 16-bit floats.
template <class Stored>
Panels<float> widenPanels(const MicroKernels<float>& kernels, Matrix<const Stored> b,
                          float* memory) {
  const LongType width = panelWidth(kernels, b.columns);
  if (b.hasDenseRows()) {
    kernels.forFactor<Stored>().pack(b, memory, width);
    return {&kernels, memory, width, width * b.rows};
  }

  // A panel's columns are widened as they lie, and then turned in the cache.
  const Scratch<float> columns(width * b.rows);
  for (LongType left = 0; left < b.columns; left += width) {
    const Matrix<float> wide = {columns.data(), std::min(width, b.columns - left), b.rows, b.rows};
    kernels::convert(planeOf(b.columnRange(left, wide.rows).transposed()), planeOf(wide),
                     {wide.rows, wide.columns});

    const Matrix<float> panel = {memory + left * b.rows, b.rows, wide.rows, width};
    if (panel.columns % kernels.lanes != 0) std::fill_n(panel.data, b.rows * width, 0.0F);
    copyMatrix(wide.transposed(), panel);
  }
  return {&kernels, memory, width, width * b.rows};
}

template <class T, class Stored>
void multiplyPacking(const MicroKernels<T>& kernels, const Product<T, Stored>& p,
                     LongType depthStep) {
  // A shallow block can be wider.
  const Blocking usual = blocking<T>();
  const LongType mostColumns = usual.columns * std::max<LongType>(1, usual.depth / 2 / depthStep);
  const LongType width = kernels.panelColumns;
  const LongType blockColumns =
      evenStep(divideRoundingUp(p.b.columns, width), mostColumns / width) * width;
  const Scratch<T> memory(blockColumns * depthStep);

  for (LongType left = 0; left < p.b.columns; left += blockColumns) {
    const Product<T, Stored> block = p.columnRange(left, blockColumns);
    for (LongType k = 0; k < p.b.rows; k += depthStep) {
      const Product<T, Stored> part = block.depthRange(k, depthStep);
      const bool hasNext = p.b.columnStride == 1 && k + depthStep < p.b.rows;
      const auto next =
          hasNext ? block.depthRange(k + depthStep, depthStep).b : Matrix<const Stored>{};
      if constexpr (kIsHalfPrecision<Stored>) {
        // Only the bytes of what is fetched matter.
        multiplyInBands(part, widenPanels(kernels, part.b, memory.data()),
                        {reinterpret_cast<const T*>(next.data), next.rows, next.columns / 2,
                         next.rowStride / 2});
      } else {
        multiplyInBands(part, packPanels(kernels, part.b, memory.data()), next);
      }
    }
  }
}

template <class T, class Stored>
void multiplyByTiles(const MicroKernels<T>& kernels, const Product<T, Stored>& p,
                     LongType depthStep) {
  // Packing pays only if b is read more than once, and cannot stay in cache as it is. A last
  // vector that is not whole must be packed in any case.
  const LongType columns = p.b.columns;
  LongType inPlace = 0;
  if constexpr (!kIsHalfPrecision<Stored>) {
    if (p.b.columnStride == 1 && (p.a.rows <= kTileRows || fitsLevel1(p.b))) {
      inPlace = columns % kernels.lanes == 0 ? columns : columns & -kernels.panelColumns;
    }
    if (inPlace > 0) multiplyInPlace(kernels, p.columnRange(0, inPlace), depthStep);
  }
  if (inPlace < columns) multiplyPacking(kernels, p.columnRange(inPlace, columns), depthStep);
}

template <class T, class Stored>
void compute(Product<T, Stored> p) {
  if (p.c.rows == 0 || p.c.columns == 0) return;
  if (p.b.rows == 0) {
    scale(p.c, p.beta);
    return p.finish();
  }

  const MicroKernels<T>& kernels = microKernels<T>();
  if (suitsDots(p)) return multiplyByDots(kernels, p);

  if constexpr (!kIsHalfPrecision<Stored>) {
    if (suitsDots(p.transposed())) return multiplyByDots(kernels, p.transposed());

    // Vectors run along the rows of c, so a single column does better as a single row.
    if (!p.c.hasDenseRows() || (p.c.columns == 1 && p.c.rowStride == 1)) p = p.transposed();
  }

  // A row that is no wider than a tile does better to stay in registers. Tiles cannot read 16-bit
  // floats in place, so those go this way for more rows.
  const LongType mostRows = kIsHalfPrecision<Stored> ? kTileRows : 1;
  if (p.c.rows <= mostRows && p.b.columnStride == 1 && p.c.columns > 2 * kernels.panelColumns) {
    p.share(kernels.lanes, [&](const Product<T, Stored>& part) {
      scale(part.c, part.beta);
      kernels.template forFactor<Stored>().addWeightedRows(part.a, part.b, part.c, part.alpha);
      part.finish();
    });
    return;
  }

  const LongType depthStep = depthStepFor(kernels, p);
  const LongType unit = p.c.columns >= blocking<T>().columns ? kernels.panelColumns : kernels.lanes;
  p.share(unit, [&](const Product<T, Stored>& part) { multiplyByTiles(kernels, part, depthStep); });
}

}  // namespace

template <class T, class Stored>
void gemm(Matrix<const T> a, Matrix<const Stored> b, Matrix<T> c, T alpha, T beta,
          const Epilogue* epilogue) {
  compute<T, Stored>({a, b, c, alpha, beta, {epilogue}});
}

#define NDOPS_INSTANTIATE_GEMM(T, Stored) \
  template void gemm(Matrix<const T>, Matrix<const Stored>, Matrix<T>, T, T, const Epilogue*)

NDOPS_INSTANTIATE_GEMM(float, float);
NDOPS_INSTANTIATE_GEMM(float, float16);
NDOPS_INSTANTIATE_GEMM(float, bfloat16);
NDOPS_INSTANTIATE_GEMM(double, double);

void multiply(Matrix<const float> a, Matrix<const float> b, Matrix<float> c, float alpha,
              float beta) {
  gemm(a, b, c, alpha, beta);
}

void multiply(Matrix<const double> a, Matrix<const double> b, Matrix<double> c, double alpha,
              double beta) {
  gemm(a, b, c, alpha, beta);
}

}  // namespace sd::blas
