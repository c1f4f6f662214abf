#include "blas/winograd.h"

#include <algorithm>
#include <atomic>

#include "blas/product.h"
#include "kernels/copy.h"
#include "kernels/dense.h"
#include "kernels/winograd_transforms.h"
#include "ndops/dispatch.h"
#include "ndops/parallel.h"
#include "ndops/views.h"

namespace sd::blas::winograd {
namespace {

using kernels::kWinogradPoints;
using kernels::Window;
using kernels::WindowAxis;

// Fewer tiles than this do not repay transforming the weights.
constexpr LongType kFewestTiles = 48;

// The transformed weights lie in matrices of this many columns, which products read in sequence.
constexpr LongType kPanelBytes = 256;

LongType tilesAlong(const WindowAxis& axis) {
  return divideRoundingUp(axis.output, 2);
}

bool suitsWinograd(const Window& window, const NDArray& w, const NDArray& y) {
  const auto fits = [](const WindowAxis& axis) {
    return axis.kernel == 3 && axis.stride == 1 && axis.dilation == 1 && axis.output > 1;
  };
  const auto& [depth, height, width] = window.axes;
  return depth == WindowAxis() && fits(height) && fits(width) &&
         std::min(w.sizeAt(0), w.sizeAt(1)) >= kernels::kFewestWinogradChannels &&
         y.sizeAt(0) * tilesAlong(height) * tilesAlong(width) >= kFewestTiles;
}

/// A matrix for each point, in uninitialised memory.
class PointMatrices {
 public:
  // One cache line more keeps the 16 matrices out of each other's cache sets.
  PointMatrices(DataType type, LongType elements)
      : stride_(divideRoundingUp(elements, 16) * 16 + 16),
        storage_(NDArray::uninitialized(Shape(type, {kWinogradPoints, stride_}))) {}

  LongType stride() const { return stride_; }

  std::byte* bytesFrom(LongType element) const {
    return storage_.bytes() + element * elementSize(storage_.dataType());
  }

  template <class T>
  T* at(int point) const {
    return storage_.data<T>() + point * stride_;
  }

 private:
  LongType stride_;
  NDArray storage_;
};

/// The [rows, columns, channels] of `pixels` that begin at (top, left), clipped to it, and the same
/// cells of `frame`, which is a whole such box.
struct Overlap {
  Overlap(const NDArray& whole, const NDArray& box, LongType top, LongType left)
      : pixels(whole.view()), frame(box.view()) {
    for (const int axis : {0, 1}) {
      const LongType start = axis == 0 ? top : left;
      const LongType first = std::max<LongType>(start, 0);
      const LongType end = std::min(start + box.sizeAt(axis), whole.sizeAt(axis));
      pixels = views::slice(pixels, axis, first, std::max<LongType>(end - first, 0));
      frame = views::slice(frame, axis, first - start, pixels.sizeAt(axis));
    }
  }

  NDArray pixels;
  NDArray frame;
};

/// One convolution. Its unit of work is a row of tiles, numbered through the whole batch.
class TiledConvolution {
 public:
  TiledConvolution(const Window& window, const NDArray& x, const NDArray& w, const NDArray* bias,
                   const NDArray& y)
      : height_(window.axes[1]),
        width_(window.axes[2]),
        type_(computeType(x.dataType())),
        transforms_(kernels::winogradTransforms(type_)),
        inputs_(w.sizeAt(1)),
        outputs_(w.sizeAt(0)),
        panelWidth_(kPanelBytes / elementSize(type_)),
        x_(views::permute(views::pick(x, 2, 0), {0, 2, 3, 1})),
        y_(views::permute(views::pick(y, 2, 0), {0, 2, 3, 1})),
        bias_(bias != nullptr ? kernels::contiguous(*bias, type_)
                              : NDArray(Shape::vector(type_, outputs_))),
        weights_(type_, inputs_ * outputs_) {
    transformWeights(views::permute(w, {2, 3, 4, 1, 0}));
  }

  /// Returns whether all results are finite.
  bool run() {
    // Enough tiles to be worth reading the weights for, and few enough to stay in the cache.
    const LongType tilesAtOnce = std::clamp<LongType>(std::min(inputs_, outputs_) / 2, 56, 256);
    const LongType mostRows = divideRoundingUp(tilesAtOnce, tilesAlong(width_));

    parallel_for(y_.sizeAt(0) * tilesAlong(height_), 1, [&](LongType begin, LongType end) {
      const LongType step = divideRoundingUp(end - begin, divideRoundingUp(end - begin, mostRows));
      const PointMatrices inputs(type_, step * tilesAlong(width_) * inputs_);
      const PointMatrices outputs(type_, step * tilesAlong(width_) * outputs_);
      for (LongType row = begin; row < end && isFinite_; row += step) {
        convolveRows({row, std::min(row + step, end)}, inputs, outputs);
      }
    });
    return isFinite_;
  }

 private:
  /// The rows of tiles that one image has in a piece of work.
  struct Band {
    LongType image;
    LongType firstRow;
    LongType rows;

    /// Among the tiles of the piece.
    LongType firstTile;
  };

  /// `w` is [1, 3, 3, C, M].
  void transformWeights(const NDArray& w) {
    parallel_for(divideRoundingUp(outputs_, panelWidth_), 1, [&](LongType begin, LongType end) {
      for (LongType left = begin * panelWidth_; left < end * panelWidth_; left += panelWidth_) {
        const LongType columns = std::min(panelWidth_, outputs_ - left);
        const NDArray taps = kernels::contiguous(views::slice(w, 4, left, columns), type_);
        transforms_.weights(taps.bytes(), inputs_ * columns, weights_.bytesFrom(left * inputs_),
                            weights_.stride());
      }
    });
  }

  void forEachBand(kernels::IndexInterval rows, FunctionRef<void(const Band&)> visit) const {
    const LongType perImage = tilesAlong(height_);
    for (LongType row = rows.begin; row < rows.end;) {
      const LongType count = std::min(perImage - row % perImage, rows.end - row);
      visit({row / perImage, row % perImage, count, (row - rows.begin) * tilesAlong(width_)});
      row += count;
    }
  }

  void transformInputs(const Band& band, const PointMatrices& points) const {
    const LongType columns = tilesAlong(width_);
    const NDArray padded(Shape(type_, {2 * band.rows + 2, 2 * columns + 2, inputs_}));
    const Overlap inside(views::pick(x_, 0, band.image), padded, 2 * band.firstRow - height_.pad,
                         -width_.pad);
    kernels::copy(inside.pixels, inside.frame);
    transforms_.inputs({band.rows, columns, inputs_, padded.bytes(),
                        points.bytesFrom(band.firstTile * inputs_), points.stride()});
  }

  void transformOutputs(const Band& band, const PointMatrices& points) {
    const LongType columns = tilesAlong(width_);
    const NDArray tiles =
        NDArray::uninitialized(Shape(type_, {2 * band.rows, 2 * columns, outputs_}));
    if (!transforms_.outputs({band.rows, columns, outputs_, tiles.bytes(),
                              points.bytesFrom(band.firstTile * outputs_), points.stride()},
                             bias_.bytes())) {
      isFinite_ = false;
    }

    const Overlap inside(views::pick(y_, 0, band.image), tiles, 2 * band.firstRow, 0);
    kernels::copy(inside.frame, inside.pixels);
  }

  template <class T>
  void multiplyPoints(LongType tiles, const PointMatrices& from, const PointMatrices& to) const {
    for (int point = 0; point < kWinogradPoints; ++point) {
      for (LongType left = 0; left < outputs_; left += panelWidth_) {
        const LongType columns = std::min(panelWidth_, outputs_ - left);
        multiply(Matrix<const T>{from.at<T>(point), tiles, inputs_, inputs_},
                 Matrix<const T>{weights_.at<T>(point) + left * inputs_, inputs_, columns, columns},
                 Matrix<T>{to.at<T>(point) + left, tiles, columns, outputs_});
      }
    }
  }

  void convolveRows(kernels::IndexInterval rows, const PointMatrices& inputs,
                    const PointMatrices& outputs) {
    forEachBand(rows, [&](const Band& band) { transformInputs(band, inputs); });
    dispatch<RealTypes>(type_, [&]<class T>() {
      multiplyPoints<T>(rows.size() * tilesAlong(width_), inputs, outputs);
    });
    forEachBand(rows, [&](const Band& band) { transformOutputs(band, outputs); });
  }

  WindowAxis height_;
  WindowAxis width_;
  DataType type_;
  const kernels::WinogradTransforms& transforms_;
  LongType inputs_;
  LongType outputs_;
  LongType panelWidth_;
  NDArray x_;
  NDArray y_;
  NDArray bias_;
  PointMatrices weights_;
  std::atomic<bool> isFinite_ = true;
};

}  // namespace

bool convolve(const Window& window, const NDArray& x, const NDArray& w, const NDArray* bias,
              const NDArray& y) {
  return suitsWinograd(window, w, y) && TiledConvolution(window, x, w, bias, y).run();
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
