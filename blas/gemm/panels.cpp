#include "blas/gemm/panels.h"

#include <bit>

#include "blas/gemm/blocking.h"
#include "blas/scratch.h"

namespace sd::blas {
namespace {

/// Hands out a matrix to be prefetched, a column of cache lines at a time.
template <class T>
class LookAhead {
 public:
  explicit LookAhead(Matrix<const T> matrix) : rest_(matrix) {}

  /// Only the last tiles get a part, since earlier ones would crowd their own block out.
  void assign(Tile<T>& tile, LongType rowsToGo) {
    constexpr LongType kLine = 64 / sizeof(T);
    if (rest_.columns <= 0 || rowsToGo > (kMostTileVectors + 1) * kTileRows) {
      tile.ahead = tile.b;
      tile.aheadStride = 0;
      return;
    }

    tile.ahead = rest_.data;
    tile.aheadStride = rest_.rowStride;
    rest_ = rest_.columnRange(kLine, rest_.columns - kLine);
  }

 private:
  Matrix<const T> rest_;
};

template <class T>
void place(StridedTile<T>& tile, Matrix<const T> a, Matrix<T> c, LongType top) {
  tile.a = {a.data + top * a.rowStride, a.rowStride};
  tile.aColumnStride = a.columnStride;
  tile.c = {c.data + top * c.rowStride, c.rowStride};
}

template <class T>
void place(IndexedTile<T>& tile, IndexedMatrix<const T> a, IndexedMatrix<T> c, LongType top) {
  tile.a = {a.data, a.rowOffsets + top};
  tile.aColumnOffsets = a.columnOffsets;
  tile.c = {c.data, c.rowOffsets + top};
}

/// The macro-kernel: covers c with tiles, a strip of rows at a time.
template <class T, class AnyTile, class Left, class Result>
void sweep(const TileKernels<AnyTile>& tileKernels, Left a, Panels<T> b, Result c, T alpha, T beta,
           const T* bias, LookAhead<T> ahead) {
  const LongType width = b.kernels->panelColumns;
  const int laneBits = std::countr_zero(static_cast<unsigned>(b.kernels->lanes));

  AnyTile tile;
  tile.bRowStride = b.rowStride;
  tile.depth = a.columns;
  tile.alpha = alpha;
  tile.beta = beta;

  for (LongType top = 0; top < c.rows;) {
    // Tiles of one or two rows cannot keep the multipliers busy.
    const LongType rest = c.rows - top;
    const LongType rows = rest <= kTileRows ? rest : std::min<LongType>(kTileRows, rest - rest / 2);

    place(tile, a, c, top);
    tile.b = b.data;
    for (LongType left = 0; left < c.columns; left += width) {
      tile.columns = std::min(width, c.columns - left);
      tile.bias = bias != nullptr ? bias + left : nullptr;
      ahead.assign(tile, rest);
      tileKernels[rows - 1][(tile.columns - 1) >> laneBits](tile);

      tile.b += b.panelStride;
      tile.c.data += width;
    }
    top += rows;
  }
}

/// Calls `body(left, columns, first, depth)` for each block of b.
template <class T, class Body>
void forEachBlock(LongType depth, LongType columns, LongType blockColumns, const Body& body) {
  const LongType depthStep = evenStep(depth, blocking<T>().depth);
  for (LongType left = 0; left < columns; left += blockColumns) {
    for (LongType first = 0; first < depth; first += depthStep) {
      body(left, std::min(blockColumns, columns - left), first, std::min(depthStep, depth - first));
    }
  }
}

}  // namespace

template <class T>
Panels<T> packPanels(const MicroKernels<T>& kernels, Operand<T> b, T* memory) {
  const LongType width = panelWidth(kernels, b.columns);
  if (b.hasDenseRows()) {
    kernels.plain.pack(b, memory, width);
  } else {
    for (LongType left = 0; left < b.columns; left += width) {
      const Matrix<T> panel = {memory + left * b.rows, b.rows, std::min(width, b.columns - left),
                               width};
      if (panel.columns % kernels.lanes != 0) std::fill_n(panel.data, b.rows * width, T{0});
      copyMatrix(b.columnRange(left, panel.columns), panel);
    }
  }
  return {&kernels, memory, width, width * b.rows};
}

template <class T>
void multiplyBlock(Operand<T> a, Panels<T> b, Matrix<T> c, T alpha, T beta, Operand<T> next) {
  constexpr LongType kGatheredRows = 8 * kTileRows;

  const auto multiplyRows = [&](Matrix<const T> rows, LongType top) {
    const bool isLast = top + rows.rows == a.rows;
    sweep<T>(b.kernels->stridedTiles, rows, b, c.rowRange(top, rows.rows), alpha, beta, nullptr,
             LookAhead<T>(isLast ? next : Matrix<const T>{}));
  };
  if (a.hasDenseRows() || fitsLevel1(a) || c.columns <= b.kernels->panelColumns) {
    return multiplyRows(a, 0);
  }

  // Each panel would take a whole cache line of a for every step through the depth.
  const Scratch<T> memory(kGatheredRows * a.columns);
  for (LongType top = 0; top < a.rows; top += kGatheredRows) {
    const Matrix<T> dense = {memory.data(), std::min(kGatheredRows, a.rows - top), a.columns,
                             a.columns};
    copyMatrix(a.rowRange(top, dense.rows), dense);
    multiplyRows(dense, top);
  }
}

template <class T>
void multiplyByPanels(Operand<T> a, Panels<T> b, Matrix<T> c, T beta) {
  // If all of a stays near, it is better to finish with one panel at a time.
  const LongType blockColumns = fitsLevel1(a) ? b.kernels->panelColumns : blocking<T>().columns;

  forEachBlock<T>(a.columns, c.columns, blockColumns,
                  [&](LongType left, LongType columns, LongType first, LongType depth) {
                    multiplyBlock<T>(a.columnRange(first, depth), b.from(first, left),
                                     c.columnRange(left, columns), 1, first == 0 ? beta : 1);
                  });
}

template <class T>
void multiplyByPanels(IndexedMatrix<const T> a, Panels<T> b, IndexedMatrix<T> c, T beta,
                      const T* bias) {
  forEachBlock<T>(a.columns, c.columns, blocking<T>().columns,
                  [&](LongType left, LongType columns, LongType first, LongType depth) {
                    const T* ownBias = first == 0 && bias != nullptr ? bias + left : nullptr;
                    sweep<T>(b.kernels->indexedTiles, a.columnRange(first, depth),
                             b.from(first, left), c.columnRange(left, columns), 1,
                             first == 0 ? beta : 1, ownBias, LookAhead<T>({}));
                  });
}

#define NDOPS_INSTANTIATE(T)                                                                \
  template Panels<T> packPanels(const MicroKernels<T>&, Operand<T>, std::add_pointer_t<T>); \
  template void multiplyBlock(Operand<T>, Panels<T>, Matrix<T>, T, T, Operand<T>);          \
  template void multiplyByPanels(Operand<T>, Panels<T>, Matrix<T>, T);                      \
  template void multiplyByPanels(IndexedMatrix<const T>, Panels<T>, IndexedMatrix<T>, T, const T*)

NDOPS_INSTANTIATE(float);
NDOPS_INSTANTIATE(double);

}  // namespace sd::blas
