#include "kernels/reducing/slice_walk.h"

#include <algorithm>

#include "kernels/moving/convert.h"
#include "ndops/views.h"

namespace sd::kernels {
namespace {

// With fewer bundles than this, threads share each one, in parts of at least kPartSize elements.
constexpr LongType kFewBundles = 8;
constexpr LongType kPartSize = 2 * kGrain;
constexpr LongType kMaxParts = 32;

}  // namespace

SliceWalk::SliceWalk(Operands arrays, AxisSet axes, LoopOrder order)
    : steps_(loopsOver(arrays, axes, order)),
      outer_(loopsOver(arrays, axes.complement(arrays[0].rankOf()))),
      neighbours_(outer_.axis(0)),
      length_(steps_.length()),
      isAlong_(prefersAlong(steps_.axis(0), neighbours_)) {
  for (int k = 0; k < arrays.size(); ++k) {
    require(!isString(arrays[k].dataType()), "strings cannot be reduced");
    arrays[k].checkedBytes();
    arrays_[k] = &arrays[k];
  }
  outer_.removeInnermost();

  if (isAlong_) {
    stepsPerTile_ = std::min(steps_.axis(0).size, kTileSize / 2);
    width_ = std::min({neighbours_.size, kMaxWidth, kTileSize / stepsPerTile_});
  } else {
    // Bundles of about equal width, in whole vectors.
    const LongType bundles = divideRoundingUp(neighbours_.size, kMaxWidth);
    const LongType vectors = divideRoundingUp(neighbours_.size, bundles * kShortRun);
    width_ = std::min(neighbours_.size, vectors * kShortRun);
    stepsPerTile_ = std::min(kMaxRowsAcross, kTileSize / width_);
  }
}

LongType SliceWalk::partCount() const {
  if (width_ * length_ < 2 * kPartSize || bundleCount() >= kFewBundles) return 1;

  // An even number, so that two threads get equal shares.
  return std::min(kMaxParts, width_ * length_ / kPartSize / 2 * 2);
}

void SliceWalk::forEachBundle(int cost, FunctionRef<void(const Bundle&)> body) const {
  parallel_for(bundleCount(), divideRoundingUp(2 * kGrain / cost, width_ * length_),
               [&](LongType begin, LongType end) { visitBundles(begin, end, body); });
}

void SliceWalk::visitBundles(LongType begin, LongType end,
                             FunctionRef<void(const Bundle&)> body) const {
  const LongType perRun = divideRoundingUp(neighbours_.size, width_);
  LoopNest::Cursor outer(outer_, begin / perRun);
  LongType first = begin % perRun * width_;

  for (LongType left = end - begin; left > 0; --left) {
    Bundle bundle = {std::min(width_, neighbours_.size - first), {}};
    for (int k = 0; k < outer_.operands(); ++k) {
      bundle.origins[k] = arrays_[k]->bytes() + outer.offset(k) + first * neighbours_.strides[k];
    }
    body(bundle);

    first += width_;
    if (first < neighbours_.size) continue;
    first = 0;
    outer.advance(1);
  }
}

void SliceWalk::forEachTile(const Bundle& bundle, LongType begin, LongType end,
                            FunctionRef<void(const Tile&)> body) const {
  const LoopNest::Axis& run = steps_.axis(0);
  LoopNest::Cursor cursor(steps_, begin);

  Tile tile;
  for (tile.position = begin; tile.position < end;) {
    const LongType steps = std::min({stepsPerTile_, cursor.runLength(), end - tile.position});
    tile.extent = isAlong_ ? Extent{bundle.width, steps} : Extent{steps, bundle.width};
    for (int k = 0; k < steps_.operands(); ++k) {
      const Plane plane = {bundle.origins[k] + cursor.offset(k), arrays_[k]->dataType(),
                           neighbours_.strides[k], run.strides[k]};
      tile.planes[k] = isAlong_ ? plane : plane.transposed();
    }
    body(tile);

    cursor.advance(steps);
    tile.position += steps;
  }
}

void SliceWalk::store(const Bundle& bundle, int array, DataType type, void* values) const {
  const Extent extent = {1, bundle.width};
  const DataType stored = arrays_[array]->dataType();
  if (bundle.width == 1 || neighbours_.strides[array] == elementSize(stored)) {
    convert(type, values, stored, bundle.origins[array], bundle.width);
  } else {
    convert(densePlane(static_cast<std::byte*>(values), type, extent),
            {bundle.origins[array], stored, 0, neighbours_.strides[array]}, extent);
  }
}

NDArray reversedSlices(const NDArray& x, AxisSet axes) {
  NDArray reversed = x.view();
  for (int axis = 0; axis < x.rankOf(); ++axis) {
    const LongType size = x.dims()[axis];
    if (axes.contains(axis) && size > 1)
      reversed = views::slice(reversed, axis, size - 1, size, -1);
  }
  return reversed;
}

}  // namespace sd::kernels
