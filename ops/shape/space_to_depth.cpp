// Trading the pixels of images for channels, and back.
#include "ops/common/checks.h"
#include "ops/shape/space_blocks.h"

namespace sd::ops {
namespace {

using shapes::Direction;

/// With blocks of side s, deep[n, h, w, (a s + b) C + c] = wide[n, h s + a, w s + b, c]. If it is
/// grouped by channel, the last index is (c s + a) s + b.
class DepthBlocks {
 public:
  DepthBlocks(const Context& block, Direction direction)
      : isFromSpace_(direction == Direction::FromSpace),
        side_(block.intArg(0)),
        isNhwc_(block.intArg(1) == 1),
        isByChannel_(block.boolArg(0, false)) {
    const DimSpan dims = block.input(0).dims();
    requireRank("x", block.input(0), 4);
    require(side_ > 0, "block_size must be positive, got {}", side_);

    area_ = checkedProduct(side_, side_);
    batch_ = dims[0];
    rows_ = dims[isNhwc_ ? 1 : 2];
    columns_ = dims[isNhwc_ ? 2 : 3];
    channels_ = dims[isNhwc_ ? 3 : 1];
    if (isFromSpace_) {
      require(rows_ % side_ == 0 && columns_ % side_ == 0,
              "the height {} and width {} must be multiples of block_size {}", rows_, columns_,
              side_);
      rows_ /= side_;
      columns_ /= side_;
    } else {
      require(channels_ % area_ == 0,
              "the {} channels must be a multiple of block_size squared, {}", channels_, area_);
      channels_ /= area_;
    }
  }

  Dims outputDims() const {
    if (isFromSpace_) return imageDims(rows_, columns_, checkedProduct(channels_, area_));
    return imageDims(checkedProduct(rows_, side_), checkedProduct(columns_, side_), channels_);
  }

  void apply(const NDArray& x, const NDArray& y) const {
    kernels::copy(inputBlocks(x), outputBlocks(y));
  }
  void undo(const NDArray& y, const NDArray& x) const {
    kernels::copy(outputBlocks(y), inputBlocks(x));
  }

 private:
  Dims imageDims(LongType height, LongType width, LongType channels) const {
    return isNhwc_ ? Dims{batch_, height, width, channels} : Dims{batch_, channels, height, width};
  }

  NDArray asNhwc(const NDArray& images) const {
    return isNhwc_ ? images.view() : views::permute(images, {0, 2, 3, 1});
  }

  // These have the axes [n, h, a, w, b, c]. They only split axes, so they are always views.

  NDArray inputBlocks(const NDArray& x) const {
    return isFromSpace_ ? wideBlocks(x) : deepBlocks(x);
  }
  NDArray outputBlocks(const NDArray& y) const {
    return isFromSpace_ ? deepBlocks(y) : wideBlocks(y);
  }

  NDArray wideBlocks(const NDArray& wide) const {
    return views::reshape(asNhwc(wide), {batch_, rows_, side_, columns_, side_, channels_});
  }

  NDArray deepBlocks(const NDArray& deep) const {
    if (isByChannel_) {
      return views::permute(
          views::reshape(asNhwc(deep), {batch_, rows_, columns_, channels_, side_, side_}),
          {0, 1, 4, 2, 5, 3});
    }
    return views::permute(
        views::reshape(asNhwc(deep), {batch_, rows_, columns_, side_, side_, channels_}),
        {0, 1, 3, 2, 4, 5});
  }

  bool isFromSpace_;
  LongType side_;
  bool isNhwc_;
  bool isByChannel_;
  LongType area_;
  LongType batch_;

  // Counted in blocks.
  LongType rows_;
  LongType columns_;

  // Those of the wide array.
  LongType channels_;
};

OpDescription& describeDepthBlocks(OpDescription& op) {
  op.input("x").shaped("[N, C, H, W], or [N, H, W, C] if is_nhwc");
  op.intArg("block_size").about("the side s of a block").intArg("is_nhwc");
  return op.boolArg("by_channel", false)
      .about("a channel's s s values lie side by side, as in PyTorch's pixel_shuffle");
}

}  // namespace

BLOCKS_OP_IMPL(space_to_depth, 1, 2, DepthBlocks(block, Direction::FromSpace)) {
  op.summary("Moves each square block of pixels into the channels of one pixel.");
  describeDepthBlocks(op).output("y").shaped("[N, C s s, H / s, W / s], in the layout of x");
  op.gradient("space_to_depth_bp").onnx("SpaceToDepth").tensorflow("SpaceToDepth");
}

BLOCKS_GRADIENT_OP_IMPL(space_to_depth_bp, 2, 2, DepthBlocks(block, Direction::FromSpace)) {
  op.summary("The gradient of space_to_depth: depth_to_space of grad.");
  describeDepthBlocks(op).input("grad").output("grad_x");
}

BLOCKS_OP_IMPL(depth_to_space, 1, 2, DepthBlocks(block, Direction::ToSpace)) {
  op.summary("Spreads the channels of each pixel over a square block.");
  describeDepthBlocks(op).output("y").shaped("[N, C / s / s, H s, W s], in the layout of x");
  op.gradient("depth_to_space_bp").onnx("DepthToSpace").tensorflow("DepthToSpace");
}

BLOCKS_GRADIENT_OP_IMPL(depth_to_space_bp, 2, 2, DepthBlocks(block, Direction::ToSpace)) {
  op.summary("The gradient of depth_to_space: space_to_depth of grad.");
  describeDepthBlocks(op).input("grad").output("grad_x");
}

}  // namespace sd::ops
