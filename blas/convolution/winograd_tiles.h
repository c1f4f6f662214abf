// Between images of any layout and the matrices that Winograd's method multiplies.
#pragma once

#include <algorithm>

#include "blas/product.h"
#include "blas/scratch.h"
#include "kernels/moving/copy.h"
#include "kernels/windows/window.h"
#include "kernels/windows/winograd_transforms.h"
#include "ndops/views.h"

namespace sd::blas::winograd {

// Enough to be worth reading the weights for, and few enough to stay in the cache.
inline constexpr LongType kTilesAtOnce = 100;

inline LongType tilesAlong(const kernels::WindowAxis& axis) {
  return divideRoundingUp(axis.output, 2);
}

inline int pointCount(LongType kernel) {
  return kernels::winogradPointsAlong(kernel) * kernels::winogradPointsAlong(kernel);
}

/// A matrix for each point, in uninitialised memory.
template <class T>
class PointMatrices {
 public:
  // One cache line more keeps the matrices out of each other's cache sets.
  PointMatrices(int points, LongType rows, LongType columns)
      : columns_(columns),
        stride_(divideRoundingUp(rows * columns, 16) * 16 + 16),
        storage_(points * stride_) {}

  LongType stride() const { return stride_; }

  std::byte* bytesFrom(LongType row) const {
    return reinterpret_cast<std::byte*>(storage_.data() + row * columns_);
  }

  Matrix<T> at(LongType point, LongType rows) const {
    return {storage_.data() + point * stride_, rows, columns_, columns_};
  }

 private:
  LongType columns_;
  LongType stride_;
  Scratch<T> storage_;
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

/// The images on both sides of a convolution as rows of tiles, numbered through the whole batch.
template <class T>
class TileRows {
 public:
  TileRows(const kernels::Window& window, const NDArray& x, const NDArray& y)
      : height_(window.axes[1]),
        width_(window.axes[2]),
        x_(views::permute(views::pick(x, 2, 0), {0, 2, 3, 1})),
        y_(views::permute(views::pick(y, 2, 0), {0, 2, 3, 1})) {}

  int points() const { return pointCount(width_.kernel); }
  const kernels::WinogradTransforms& transforms() const { return transforms_; }

  LongType count() const { return y_.sizeAt(0) * tilesAlong(height_); }
  LongType tilesIn(LongType rows) const { return rows * tilesAlong(width_); }

  /// How many of `rows` to take at a time: a number that divides them about evenly.
  LongType stepFor(LongType rows) const {
    return divideRoundingUp(rows,
                            divideRoundingUp(rows, divideRoundingUp(kTilesAtOnce, tilesIn(1))));
  }

  // In each of these, the tiles of `rows` begin at row `firstTile` of the points' matrices.

  void readInputs(kernels::IndexInterval rows, const PointMatrices<T>& points,
                  LongType firstTile = 0) const {
    forEachBand(rows, [&](const Band& band) {
      const NDArray padded = read(x_, band, width_.kernel - 1, height_.pad, width_.pad);
      transforms_.inputs(tilesOf(band, padded, points, firstTile));
    });
  }

  void readSlopes(kernels::IndexInterval rows, const PointMatrices<T>& points,
                  LongType firstTile) const {
    forEachBand(rows, [&](const Band& band) {
      transforms_.outputGradients(tilesOf(band, read(y_, band, 0, 0, 0), points, firstTile));
    });
  }

  /// Returns whether all results are finite.
  bool writeOutputs(kernels::IndexInterval rows, const PointMatrices<T>& points,
                    const NDArray& bias) const {
    bool isFinite = true;
    forEachBand(rows, [&](const Band& band) {
      const NDArray frame = NDArray::uninitialized(frameShape(y_, band, 0));
      const Overlap inside(views::pick(y_, 0, band.image), frame, 2 * band.firstRow, 0);
      const NDArray& target = isUsable(inside.pixels, frame) ? inside.pixels : frame;
      isFinite = transforms_.outputs(tilesOf(band, target, points, 0), bias.bytes()) && isFinite;
      if (&target == &frame) kernels::copy(inside.frame, inside.pixels);
    });
    return isFinite;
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

  void forEachBand(kernels::IndexInterval rows, FunctionRef<void(const Band&)> visit) const {
    const LongType perImage = tilesAlong(height_);
    for (LongType row = rows.begin; row < rows.end;) {
      const LongType count = std::min(perImage - row % perImage, rows.end - row);
      visit({row / perImage, row % perImage, count, tilesIn(row - rows.begin)});
      row += count;
    }
  }

  /// The pixels of a band's tiles, which reach `margin` pixels into their neighbours.
  Shape frameShape(const NDArray& images, const Band& band, LongType margin) const {
    return {dataTypeOf<T>(), {2 * band.rows + margin, 2 * tilesIn(1) + margin, images.sizeAt(3)}};
  }

  static bool isUsable(const NDArray& pixels, const NDArray& frame) {
    return pixels.dataType() == frame.dataType() && pixels.isSameShape(frame) &&
           pixels.shape().isContiguous();
  }

  NDArray read(const NDArray& images, const Band& band, LongType margin, LongType top,
               LongType left) const {
    NDArray frame = NDArray::uninitialized(frameShape(images, band, margin));
    const Overlap inside(views::pick(images, 0, band.image), frame, 2 * band.firstRow - top, -left);
    if (isUsable(inside.pixels, frame)) return inside.pixels.view();

    if (!inside.frame.isSameShape(frame)) std::fill_n(frame.data<T>(), frame.lengthOf(), T{0});
    kernels::copy(inside.pixels, inside.frame);
    return frame;
  }

  kernels::WinogradTiles tilesOf(const Band& band, const NDArray& frame,
                                 const PointMatrices<T>& points, LongType firstTile) const {
    return {.rows = band.rows,
            .columns = tilesIn(1),
            .channels = frame.sizeAt(2),
            .image = frame.bytes(),
            .points = points.bytesFrom(firstTile + band.firstTile),
            .pointStride = points.stride()};
  }

  kernels::WindowAxis height_;
  kernels::WindowAxis width_;
  NDArray x_;
  NDArray y_;
  const kernels::WinogradTransforms& transforms_ =
      kernels::winogradTransforms(dataTypeOf<T>(), width_.kernel);
};

}  // namespace sd::blas::winograd
