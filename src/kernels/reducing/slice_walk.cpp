#include "kernels/reducing/slice_walk.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include "kernels/moving/convert.h"
#include "kernels/moving/copy.h"
#include "ndops/views.h"

namespace sd::kernels {
namespace {

// Runs shorter than this make a poor inner loop.
constexpr LongType kShortSliceRun = 16;

// With fewer bundles than this, threads share each one, in parts of at least kPartSize elements.
constexpr LongType kFewBundles = 8;
constexpr LongType kPartSize = 2 * kGrain;
constexpr LongType kMaxParts = 32;

NDArray viewOrStandIn(const NDArray& out, DimSpan dims) {
  require(out.lengthOf() == productOf(dims), "a reduction to shape {} cannot fill shape {}", dims,
          out.dims());
  if (std::optional<NDArray> view = views::tryReshape(out, dims)) return std::move(*view);
  return NDArray::uninitialized(Shape(out.dataType(), dims));
}

}  // namespace

SliceWalk::SliceWalk(Operands arrays, AxisSet axes, Order order)
    : steps_(arrays.size()), outer_(arrays.size()) {
  const DimSpan dims = arrays[0].dims();
  for (int k = 0; k < arrays.size(); ++k) {
    require(!isString(arrays[k].dataType()), "strings cannot be reduced");
    arrays[k].checkedBytes();
    arrays_[k] = &arrays[k];
  }

  for (int axis = dims.size() - 1; axis >= 0; --axis) {
    LoopNest::Axis loop = {dims[axis], {}};
    for (int k = 0; k < arrays.size(); ++k)
      loop.strides[k] = broadcastStride(arrays[k], dims, axis);
    (axes.contains(axis) ? steps_ : outer_).addOuterAxis(loop);
  }
  if (order == Order::Any) steps_.sortByStrideOf(0);
  steps_.coalesce();
  outer_.sortByStrideOf(0);
  outer_.coalesce();
  beside_ = outer_.axis(0);
  outer_.removeInnermost();
  length_ = steps_.length();

  // Follow the memory, unless that gives a very short inner loop and the other way does not.
  const LoopNest::Axis& run = steps_.axis(0);
  isAlong_ = std::min(run.size, beside_.size) < kShortSliceRun
                 ? run.size >= beside_.size
                 : std::abs(run.strides[0]) <= std::abs(beside_.strides[0]);

  if (isAlong_) {
    stepsPerTile_ = std::min(run.size, kTileSize / 2);
    width_ = std::min({beside_.size, kMaxWidth, kTileSize / stepsPerTile_});
  } else {
    const LongType even = divideRoundingUp(beside_.size, divideRoundingUp(beside_.size, kMaxWidth));
    width_ = std::min(beside_.size, divideRoundingUp(even, kShortSliceRun) * kShortSliceRun);
    stepsPerTile_ = std::min(kMaxRowsAcross, kTileSize / width_);
  }
}

LongType SliceWalk::partCount() const {
  if (width_ * length_ < 2 * kPartSize || bundleCount() >= kFewBundles) return 1;
  return std::min(kMaxParts, width_ * length_ / kPartSize / 2 * 2);
}

void SliceWalk::forEachBundle(int cost, FunctionRef<void(const Bundle&)> body) const {
  parallel_for(bundleCount(), divideRoundingUp(2 * kGrain / cost, width_ * length_),
               [&](LongType begin, LongType end) { visitBundles(begin, end, body); });
}

void SliceWalk::visitBundles(LongType begin, LongType end,
                             FunctionRef<void(const Bundle&)> body) const {
  const LongType perRun = divideRoundingUp(beside_.size, width_);
  LoopNest::Cursor outer(outer_, begin / perRun);
  LongType first = begin % perRun * width_;

  for (LongType left = end - begin; left > 0; --left) {
    Bundle bundle = {std::min(width_, beside_.size - first), {}};
    for (int k = 0; k < outer_.operands(); ++k) {
      bundle.origins[k] = arrays_[k]->bytes() + outer.offset(k) + first * beside_.strides[k];
    }
    body(bundle);

    first += width_;
    if (first < beside_.size) continue;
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
                           beside_.strides[k], run.strides[k]};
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
  if (bundle.width == 1 || beside_.strides[array] == elementSize(stored)) {
    convert(type, values, stored, bundle.origins[array], bundle.width);
  } else {
    convert(densePlane(static_cast<std::byte*>(values), type, extent),
            {bundle.origins[array], stored, 0, beside_.strides[array]}, extent);
  }
}

SliceResults::SliceResults(const NDArray& out, const NDArray& x, AxisSet axes)
    : out_(out), array_(viewOrStandIn(out, reducedDims(x.dims(), axes, true))) {}

void SliceResults::commit() const {
  if (array_.bytes() != out_.bytes()) assign(array_, out_);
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
