#include "ops/shape/batch_blocks.h"

#include "kernels/moving/dense.h"
#include "ops/common/checks.h"

namespace sd::ops::shapes {
namespace {

Padding marginsOfBlockedAxes(DimSpan dims, DimSpan blockDims, const NDArray& margins) {
  require(blockDims.size() < dims.size(), "shape {} has too few axes for a batch and blocks of {}",
          dims, blockDims);
  requireDims("the paddings or crops", margins, {blockDims.size(), 2});
  return {dims.size(), margins, 1};
}

}  // namespace

BatchBlocks BatchBlocks::ofImages(const Context& block, Direction direction) {
  const NDArray& x = block.input(0);
  const LongType side = block.intArg(0);
  requireRank("x", x, 4);
  require(side >= 2, "block_size must be at least 2, got {}", side);
  return {x.dims(), direction, {side, side}, block.input(1)};
}

BatchBlocks BatchBlocks::ofAnyRank(const Context& block, Direction direction) {
  const NDArray& list = block.input(1);
  requireRank("block_shape", list, 1);
  return {block.input(0).dims(), direction, kernels::readDims(list), block.input(2)};
}

BatchBlocks::BatchBlocks(DimSpan dims, Direction direction, DimSpan blockDims,
                         const NDArray& margins)
    : isFromSpace_(direction == Direction::FromSpace),
      block_(blockDims),
      padding_(marginsOfBlockedAxes(dims, blockDims, margins)) {
  for (const LongType size : block_) {
    require(size > 0, "block sizes must be positive, got {}", block_);
  }
  const LongType offsets = productOf(block_);

  if (isFromSpace_) {
    spatial_ = dims;
    batched_ = padded_ = padding_.added(dims);
    batched_[0] = checkedProduct(dims[0], offsets);
    for (int k = 0; k < block_.size(); ++k) {
      require(padded_[k + 1] % block_[k] == 0,
              "the padded shape {} cannot be cut into blocks of {}", padded_, block_);
      batched_[k + 1] /= block_[k];
    }
  } else {
    require(dims[0] % offsets == 0, "the batch of {} is not a multiple of the {} in a block",
            dims[0], offsets);
    padded_ = batched_ = dims;
    padded_[0] /= offsets;
    for (int k = 0; k < block_.size(); ++k) padded_[k + 1] = checkedProduct(dims[k + 1], block_[k]);
    spatial_ = padding_.removed(padded_);
  }
}

void BatchBlocks::toBatch(const NDArray& spatial, const NDArray& batched) const {
  if (batched.isEmpty()) return;

  const NDArray target = inSpatialOrder(batched);
  if (padded_ == spatial_) {
    kernels::copy(views::reshape(spatial, target.dims()), target);
    return;
  }

  const NDArray padded = NDArray::uninitialized(Shape(batched.dataType(), padded_));
  padding_.fillMargins(padded, NDArray::scalar(0, padded.dataType()));
  kernels::copy(spatial, padding_.interior(padded));
  kernels::copy(views::reshape(padded, target.dims()), target);
}

void BatchBlocks::toSpace(const NDArray& batched, const NDArray& spatial) const {
  if (spatial.isEmpty()) return;

  // Splitting axes never takes a copy, so a reshaped array can be written.
  const NDArray source = inSpatialOrder(batched);
  if (padded_ == spatial_) {
    kernels::copy(source, views::reshape(spatial, source.dims()));
    return;
  }

  const NDArray padded = NDArray::uninitialized(Shape(spatial.dataType(), padded_));
  kernels::copy(source, views::reshape(padded, source.dims()));
  kernels::copy(padding_.interior(padded), spatial);
}

NDArray BatchBlocks::inSpatialOrder(const NDArray& batched) const {
  const int blocked = block_.size();
  Dims split = block_;
  split.push_back(spatial_[0]);
  split.append(batched.dims().from(1));

  Dims order = {blocked};
  for (int k = 0; k < blocked; ++k) order.append({blocked + 1 + k, k});
  for (int axis = order.size(); axis < split.size(); ++axis) order.push_back(axis);
  return views::permute(views::reshape(batched, split), order);
}

}  // namespace sd::ops::shapes
