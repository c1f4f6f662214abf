#include "blas/blocked_product.h"

#include <algorithm>
#include <cstdlib>

#include "blas/product_loops.h"
#include "blas/scratch.h"
#include "kernels/moving/convert.h"

namespace sd::blas {
namespace {

// A strip of a stays in the first-level cache while a block of b streams in from the second.
constexpr LongType kBlockDepth = 256;
constexpr LongType kBlockPanels = 4;
constexpr LongType kGatheredRows = 8 * kTileRows;
constexpr LongType kSmallMatrixBytes = 32 << 10;

// As many rows of b as the processor can prefetch side by side.
constexpr LongType kStreamedRows = 8;

template <class T>
kernels::Plane planeOf(Matrix<const T> m) {
  constexpr LongType kWidth = sizeof(T);
  return {.data = reinterpret_cast<std::byte*>(const_cast<T*>(m.data)),
          .type = dataTypeOf<T>(),
          .rowStride = m.rowStride * kWidth,
          .columnStride = m.columnStride * kWidth};
}

template <class T>
bool isSmall(Matrix<const T> m) {
  const LongType span = m.rows * std::abs(m.rowStride) + m.columns * std::abs(m.columnStride);
  return span <= kSmallMatrixBytes / LongType{sizeof(T)};
}

/// `step`, lowered until its multiples divide `length` about evenly.
LongType evenStep(LongType length, LongType step) {
  return length <= step ? length : divideRoundingUp(length, divideRoundingUp(length, step));
}

/// Where tiles find b: in panels, or in place, which is like panels that lie side by side.
template <class T>
struct Panels {
  const T* data;
  LongType rowStride;
  LongType panelStride;
};

/// Covers c with tiles. The last of them fetch `next`, the block of b that will be packed next.
template <class T>
void sweepTiles(const Product<T>& product, Panels<T> b, Matrix<const T> next) {
  constexpr LongType kLine = 64 / sizeof(T);
  const ProductLoops<T>& loops = productLoops<T>();
  const int laneBits = std::countr_zero(static_cast<unsigned>(loops.lanes));
  const Matrix<const T> a = product.a;
  const Matrix<T> c = product.c;

  Tile<T> tile = {.a = a.data,
                  .aRowStride = a.rowStride,
                  .aColumnStride = a.columnStride,
                  .b = b.data,
                  .bRowStride = b.rowStride,
                  .c = c.data,
                  .cRowStride = c.rowStride,
                  .depth = a.columns,
                  .columns = 0,
                  .alpha = product.alpha,
                  .beta = product.beta,
                  .ahead = nullptr,
                  .aheadStride = 0};
  LongType fetched = 0;

  for (LongType top = 0; top < c.rows;) {
    // Tiles of one or two rows cannot keep the multipliers busy.
    const LongType rest = c.rows - top;
    const LongType rows = rest <= kTileRows ? rest : std::min<LongType>(kTileRows, rest - rest / 2);
    tile.a = a.data + top * a.rowStride;

    for (LongType left = 0, panel = 0; left < c.columns; left += loops.panelColumns, ++panel) {
      const bool fetches = fetched < next.columns && rest <= (kMostTileVectors + 1) * kTileRows;
      tile.ahead = fetches ? next.data + fetched : tile.a;
      tile.aheadStride = fetches ? next.rowStride : 0;
      fetched += fetches ? kLine : 0;

      tile.b = b.data + panel * b.panelStride;
      tile.c = c.data + top * c.rowStride + left;
      tile.columns = std::min<LongType>(loops.panelColumns, c.columns - left);
      loops.tiles[rows - 1][(tile.columns - 1) >> laneBits](tile);
    }
    top += rows;
  }
}

/// As sweepTiles, but a large `a` whose rows are not dense goes through a copy whose rows are.
template <class T>
void sweep(const Product<T>& product, Panels<T> b, Matrix<const T> next = {}) {
  const Matrix<const T> a = product.a;
  if (a.hasDenseRows() || isSmall(a) || product.c.columns <= productLoops<T>().panelColumns) {
    sweepTiles(product, b, next);
    return;
  }

  const Scratch<T> dense(kGatheredRows * a.columns);
  for (LongType top = 0; top < a.rows; top += kGatheredRows) {
    const LongType rows = std::min(kGatheredRows, a.rows - top);
    const Matrix<const T> strips = {dense.data(), rows, a.columns, a.columns};
    kernels::convert(planeOf(a.rowRange(top, rows)), planeOf(strips), {rows, a.columns});
    sweepTiles<T>({strips, product.b, product.c.rowRange(top, rows), product.alpha, product.beta},
                  b, top + rows == a.rows ? next : Matrix<const T>{});
  }
}

/// The part of `product` that `count` rows of b, from `first` on, contribute.
template <class T>
Product<T> depthRange(const Product<T>& product, LongType first, LongType count) {
  count = std::min(count, product.b.rows - first);
  return {product.a.columnRange(first, count), product.b.rowRange(first, count), product.c,
          product.alpha, first == 0 ? product.beta : 1};
}

template <class T>
Product<T> columnRange(const Product<T>& product, LongType first, LongType count) {
  count = std::min(count, product.c.columns - first);
  return {product.a, product.b.columnRange(first, count), product.c.columnRange(first, count),
          product.alpha, product.beta};
}

}  // namespace

template <class T>
LongType depthStepFor(const Product<T>& product) {
  const Matrix<const T> b = product.b;
  const bool isStreamed = product.a.rows <= kTileRows && b.columnStride == 1 && !isSmall(b) &&
                          b.columns > productLoops<T>().panelColumns;
  return evenStep(b.rows, isStreamed ? kStreamedRows : kBlockDepth);
}

template <class T>
void packIntoPanels(Matrix<const T> b, T* panels) {
  const ProductLoops<T>& loops = productLoops<T>();
  if (b.hasDenseRows()) {
    loops.pack(b, panels);
    return;
  }

  const LongType width = loops.panelColumns;
  for (LongType left = 0; left < b.columns; left += width) {
    const Matrix<const T> part = b.columnRange(left, std::min(width, b.columns - left));
    T* panel = panels + left * b.rows;
    if (part.columns % loops.lanes != 0) std::fill_n(panel, b.rows * width, T{0});
    kernels::convert(planeOf(part), planeOf<T>({panel, part.rows, part.columns, width}),
                     {part.rows, part.columns});
  }
}

template <class T>
void multiplyInBlocks(const Product<T>& product, LongType depthStep) {
  const ProductLoops<T>& loops = productLoops<T>();
  const LongType width = loops.panelColumns;
  const Matrix<const T> b = product.b;

  // Packing pays only if b is read more than once, and cannot stay in cache as it is.
  LongType inPlace = 0;
  if (b.columnStride == 1 && (product.a.rows <= kTileRows || isSmall(b))) {
    inPlace = b.columns % loops.lanes == 0 ? b.columns : b.columns & -width;
    for (LongType k = 0; inPlace > 0 && k < b.rows; k += depthStep) {
      const Product<T> part = depthRange(columnRange(product, 0, inPlace), k, depthStep);
      sweep(part, {part.b.data, b.rowStride, width});
    }
    if (inPlace == b.columns) return;
  }

  const LongType panelCount = divideRoundingUp(b.columns - inPlace, width);
  const LongType mostPanels = kBlockPanels * std::max<LongType>(1, kBlockDepth / 2 / depthStep);
  const LongType blockColumns = evenStep(panelCount, mostPanels) * width;
  const Scratch<T> panels(blockColumns * depthStep);

  for (LongType left = inPlace; left < b.columns; left += blockColumns) {
    const Product<T> block = columnRange(product, left, blockColumns);
    for (LongType k = 0; k < b.rows; k += depthStep) {
      const Product<T> part = depthRange(block, k, depthStep);
      packIntoPanels(part.b, panels.data());

      const bool hasNext = b.columnStride == 1 && k + depthStep < b.rows;
      sweep(part, {panels.data(), width, width * part.b.rows},
            hasNext ? depthRange(block, k + depthStep, depthStep).b : Matrix<const T>{});
    }
  }
}

template <class T>
void multiplyUnpacked(const Product<T>& product) {
  sweepTiles<T>(product, {product.b.data, product.b.rowStride, productLoops<T>().panelColumns}, {});
}

template <class T>
void multiplyByPanels(const Product<T>& product, const T* panels) {
  const ProductLoops<T>& loops = productLoops<T>();
  const LongType width = loops.panelColumns;
  const LongType depth = product.b.rows;
  const LongType depthStep = evenStep(depth, kBlockDepth);
  const LongType blockColumns = isSmall(product.a) ? width : kBlockPanels * width;

  for (LongType left = 0; left < product.c.columns; left += blockColumns) {
    for (LongType k = 0; k < depth; k += depthStep) {
      sweep(depthRange(columnRange(product, left, blockColumns), k, depthStep),
            {panels + left * depth + k * width, width, width * depth});
    }
  }
}

template LongType depthStepFor(const Product<float>&);
template LongType depthStepFor(const Product<double>&);
template void multiplyInBlocks(const Product<float>&, LongType);
template void multiplyInBlocks(const Product<double>&, LongType);
template void multiplyUnpacked(const Product<float>&);
template void multiplyUnpacked(const Product<double>&);
template void packIntoPanels(Matrix<const float>, float*);
template void packIntoPanels(Matrix<const double>, double*);
template void multiplyByPanels(const Product<float>&, const float*);
template void multiplyByPanels(const Product<double>&, const double*);

}  // namespace sd::blas
