#include "blas/convolution/winograd.h"

#include <algorithm>
#include <atomic>
#include <bit>

#include "blas/convolution/shared_sum.h"
#include "blas/convolution/winograd_tiles.h"
#include "blas/gemm/panels.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "kernels/windows/winograd_transforms.h"
#include "ndops/dispatch.h"
#include "ndops/parallel.h"
#include "ndops/views.h"
#include "threads/thread_count.h"

namespace sd::blas::winograd {
namespace {

using kernels::IndexInterval;
using kernels::Window;
using kernels::WindowAxis;

// Fewer tiles than this do not repay transforming the weights.
constexpr LongType kFewestTiles = 48;

bool suitsWinograd(const Window& window, const NDArray& w, const NDArray& y) {
  const auto fits = [](const WindowAxis& axis) {
    return (axis.kernel == 3 || axis.kernel == 5) && axis.stride == 1 && axis.dilation == 1 &&
           axis.output > 1;
  };
  const auto& [depth, height, width] = window.axes;
  return depth == WindowAxis() && fits(height) && fits(width) && height.kernel == width.kernel &&
         std::min(w.sizeAt(0), w.sizeAt(1)) >= kernels::kFewestWinogradChannels &&
         y.sizeAt(0) * tilesAlong(height) * tilesAlong(width) >= kFewestTiles;
}

/// [1, K, K, C, M].
NDArray tapsFirst(const NDArray& w) {
  return views::permute(w, {2, 3, 4, 1, 0});
}

/// Each point's [C, M] matrix, as the panels that multiplyByPanels reads.
template <class T>
class TransformedWeights {
 public:
  explicit TransformedWeights(const NDArray& w)
      : inputs_(w.sizeAt(1)),
        panelCount_(divideRoundingUp(w.sizeAt(0), width_)),
        panels_(pointCount(w.sizeAt(4)), panelCount_ * inputs_, width_) {
    const LongType pieces = divideRoundingUp(inputs_, kRowsAtOnce);
    const NDArray taps = tapsFirst(w);
    parallel_for(panelCount_ * pieces, 1, [&](LongType begin, LongType end) {
      for (LongType k = begin; k < end; ++k) transform(taps, k / pieces, k % pieces * kRowsAtOnce);
    });
  }

  void multiply(int point, Matrix<const T> a, Matrix<T> c) const {
    multiplyByPanels<T>(a, {&kernels_, panels_.at(point, 0).data, width_, width_ * inputs_}, c, 0);
  }

 private:
  static constexpr LongType kRowsAtOnce = 32;

  void transform(const NDArray& taps, LongType panel, LongType top) const {
    const LongType rows = std::min(kRowsAtOnce, inputs_ - top);
    const LongType columns = std::min(width_, taps.sizeAt(4) - panel * width_);
    const LongType kernel = taps.sizeAt(1);
    const NDArray dense =
        NDArray::uninitialized(Shape(dataTypeOf<T>(), {1, kernel, kernel, rows, width_}));
    if (columns < width_) dense.nullify();

    kernels::copy(views::slice(views::slice(taps, 3, top, rows), 4, panel * width_, columns),
                  views::slice(dense, 4, 0, columns));
    kernels::winogradTransforms(dataTypeOf<T>(), kernel)
        .weights(dense.bytes(), rows * width_, panels_.bytesFrom(panel * inputs_ + top),
                 panels_.stride());
  }

  const MicroKernels<T>& kernels_ = microKernels<T>();
  LongType width_ = kernels_.panelColumns;
  LongType inputs_;
  LongType panelCount_;
  PointMatrices<T> panels_;
};

template <class T>
bool convolveTiles(const TileRows<T>& rows, const NDArray& w, const NDArray& bias) {
  const LongType inputs = w.sizeAt(1);
  const LongType outputs = w.sizeAt(0);
  const TransformedWeights<T> weights(w);

  std::atomic<bool> isFinite = true;
  const LongType grain = std::min(rows.stepFor(rows.count()), oneRangePerThread(rows.count(), 1));
  parallel_for(rows.count(), grain, [&](LongType begin, LongType end) {
    const LongType step = rows.stepFor(end - begin);
    const PointMatrices<T> from(rows.points(), rows.tilesIn(step), inputs);
    const PointMatrices<T> to(rows.points(), rows.tilesIn(step), outputs);

    for (LongType row = begin; row < end && isFinite; row += step) {
      const IndexInterval piece = {row, std::min(row + step, end)};
      const LongType tiles = rows.tilesIn(piece.size());
      rows.readInputs(piece, from);
      for (int point = 0; point < rows.points(); ++point) {
        weights.multiply(point, from.at(point, tiles), to.at(point, tiles));
      }
      if (!rows.writeOutputs(piece, to, bias)) isFinite = false;
    }
  });
  return isFinite;
}

/// Sets `taps`, a dense [1, K, K, C, M], to what the rows of `share` add to the weights' gradient.
template <class T>
bool correlateShare(const TileRows<T>& rows, IndexInterval share, const NDArray& taps) {
  const LongType inputs = taps.sizeAt(3);
  const LongType outputs = taps.sizeAt(4);
  const LongType step = rows.stepFor(share.size());
  const PointMatrices<T> cells(rows.points(), rows.tilesIn(step), inputs);
  const PointMatrices<T> slopes(rows.points(), rows.tilesIn(step), outputs);
  const PointMatrices<T> totals(rows.points(), inputs, outputs);

  for (LongType row = share.begin; row < share.end; row += step) {
    const LongType count = std::min(step, share.end - row);
    parallel_for(count, 1, [&](LongType begin, LongType end) {
      rows.readInputs({row + begin, row + end}, cells, rows.tilesIn(begin));
      rows.readSlopes({row + begin, row + end}, slopes, rows.tilesIn(begin));
    });

    const LongType tiles = rows.tilesIn(count);
    parallel_for(rows.points(), 1, [&](LongType begin, LongType end) {
      for (LongType point = begin; point < end; ++point) {
        multiply(cells.at(point, tiles).transposed(), slopes.at(point, tiles),
                 totals.at(point, inputs), 1, row == share.begin ? 0 : 1);
      }
    });
  }
  return rows.transforms().weightGradients(taps.bytes(), inputs * outputs, totals.bytesFrom(0),
                                           totals.stride());
}

template <class T>
bool correlateTiles(const TileRows<T>& rows, const NDArray& w) {
  // With fewer tiles, a share would spend its time on transforming its own totals.
  constexpr LongType kFewestTilesInAShare = 256;

  const auto worthwhile =
      std::clamp<LongType>(rows.tilesIn(rows.count()) / kFewestTilesInAShare, 1, rows.count());
  const auto terms = static_cast<LongType>(std::bit_floor<std::uint64_t>(worthwhile));
  std::atomic<bool> isFinite = true;
  sumInShares(terms, tapsFirst(w), dataTypeOf<T>(), [&](IndexInterval share, const NDArray& sum) {
    const IndexInterval own = {rows.count() * share.begin / terms,
                               rows.count() * share.end / terms};
    if (!correlateShare(rows, own, sum)) isFinite = false;
  });
  return isFinite;
}

}  // namespace

bool convolve(const Window& window, const NDArray& x, const NDArray& w, const NDArray* bias,
              const NDArray& y) {
  if (!suitsWinograd(window, w, y)) return false;

  const DataType type = computeType(x.dataType());
  const NDArray offsets = bias != nullptr ? kernels::contiguous(*bias, type)
                                          : NDArray(Shape::vector(type, w.sizeAt(0)));
  return dispatch<RealTypes>(type, [&]<class T>() {
    return convolveTiles<T>({window, x, y}, w, offsets);
  });
}

bool correlateImages(const Window& window, const NDArray& x, const NDArray& y, const NDArray& w) {
  return suitsWinograd(window, w, y) &&
         dispatch<RealTypes>(computeType(x.dataType()), [&]<class T>() {
           return correlateTiles<T>({window, x, y}, w);
         });
}

bool convolveTransposed(const Window& window, const NDArray& y, const NDArray& w,
                        const NDArray* bias, const NDArray& x) {
  // At stride 1 this is a convolution too, with the kernel turned round.
  Window turned = window;
  NDArray kernel = views::permute(w, {1, 0, 2, 3, 4});
  for (int k = 0; k < kernels::kSpatialAxes; ++k) {
    WindowAxis& axis = turned.axes[k];
    std::swap(axis.input, axis.output);
    axis.pad = axis.span() - 1 - axis.pad;
    kernel = views::slice(kernel, 2 + k, axis.kernel - 1, axis.kernel, -1);
  }
  return convolve(turned, y, kernel, bias, x);
}

}  // namespace sd::blas::winograd
