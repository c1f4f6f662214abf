// Trading the pixels of images for channels, and back.
#include "ops/shape/family.h"

namespace sd::ops {
namespace {

/// With blocks of side s, deep[n, h, w, (a s + b) C + c] = wide[n, h s + a, w s + b, c].
class DepthBlocks {
 public:
  /// Which of the two arrays input 0 is.
  enum class Input { Wide, Deep };

  DepthBlocks(const Context& block, Input input)
      : side_(block.intArg(0)), isNhwc_(block.intArg(1) == 1) {
    const DimSpan dims = block.input(0).dims();
    require(dims.size() == 4, "x must have rank 4, got shape {}", dims);
    require(side_ > 0, "block_size must be positive, got {}", side_);

    area_ = checkedProduct(side_, side_);
    batch_ = dims[0];
    rows_ = dims[isNhwc_ ? 1 : 2];
    columns_ = dims[isNhwc_ ? 2 : 3];
    channels_ = dims[isNhwc_ ? 3 : 1];
    if (input == Input::Wide) {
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

  Dims wideDims() const {
    return imageDims(checkedProduct(rows_, side_), checkedProduct(columns_, side_), channels_);
  }

  Dims deepDims() const { return imageDims(rows_, columns_, checkedProduct(channels_, area_)); }

  void toDepth(const NDArray& wide, const NDArray& deep) const {
    kernels::copy(wideBlocks(wide), deepBlocks(deep));
  }

  void toSpace(const NDArray& deep, const NDArray& wide) const {
    kernels::copy(deepBlocks(deep), wideBlocks(wide));
  }

 private:
  Dims imageDims(LongType height, LongType width, LongType channels) const {
    return isNhwc_ ? Dims{batch_, height, width, channels} : Dims{batch_, channels, height, width};
  }

  NDArray asNhwc(const NDArray& images) const {
    return isNhwc_ ? images.view() : views::permute(images, {0, 2, 3, 1});
  }

  // Both are views, as splitting axes always is, with the axes [n, h, a, w, b, c].

  NDArray wideBlocks(const NDArray& wide) const {
    return views::reshape(asNhwc(wide), {batch_, rows_, side_, columns_, side_, channels_});
  }

  NDArray deepBlocks(const NDArray& deep) const {
    return views::permute(
        views::reshape(asNhwc(deep), {batch_, rows_, columns_, side_, side_, channels_}),
        {0, 1, 3, 2, 4, 5});
  }

  LongType side_;
  bool isNhwc_;
  LongType area_;
  LongType batch_;

  // Counted in blocks.
  LongType rows_;
  LongType columns_;

  // Those of the wide array.
  LongType channels_;
};

}  // namespace

CUSTOM_OP_IMPL(space_to_depth, 1, 1, false, 0, 2) {
  DepthBlocks(block, DepthBlocks::Input::Wide).toDepth(block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(space_to_depth) {
  const DepthBlocks blocks(block, DepthBlocks::Input::Wide);
  return block.outputShapes(Shape(block.input(0).dataType(), blocks.deepDims()));
}

DECLARE_TYPES(space_to_depth) {
  shapes::movesAnyType(getOpDescriptor());
}

DESCRIBE_OP(space_to_depth) {
  op.summary("Moves each square block of pixels into the channels of one pixel.");
  op.input("x").output("y").intArg("block_size").intArg("is_nhwc");
  op.gradient("space_to_depth_bp").onnx("SpaceToDepth").tensorflow("SpaceToDepth");
}

CUSTOM_OP_IMPL(space_to_depth_bp, 2, 1, false, 0, 2) {
  const DepthBlocks blocks(block, DepthBlocks::Input::Wide);
  blocks.toSpace(shapes::gradientOf(blocks.deepDims(), block.input(1)), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(space_to_depth_bp) {
  shapes::gradientOf(DepthBlocks(block, DepthBlocks::Input::Wide).deepDims(), block.input(1));
  return shapes::shapesOfInputs(block);
}

DECLARE_TYPES(space_to_depth_bp) {
  shapes::givesFloatGradients(getOpDescriptor());
}

DESCRIBE_OP(space_to_depth_bp) {
  op.summary("The gradient of space_to_depth: depth_to_space of grad.");
  op.input("x").input("grad").output("grad_x").intArg("block_size").intArg("is_nhwc");
}

CUSTOM_OP_IMPL(depth_to_space, 1, 1, false, 0, 2) {
  DepthBlocks(block, DepthBlocks::Input::Deep).toSpace(block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(depth_to_space) {
  const DepthBlocks blocks(block, DepthBlocks::Input::Deep);
  return block.outputShapes(Shape(block.input(0).dataType(), blocks.wideDims()));
}

DECLARE_TYPES(depth_to_space) {
  shapes::movesAnyType(getOpDescriptor());
}

DESCRIBE_OP(depth_to_space) {
  op.summary("Spreads the channels of each pixel over a square block, as ONNX's DCR mode.");
  op.input("x").output("y").intArg("block_size").intArg("is_nhwc");
  op.gradient("depth_to_space_bp").onnx("DepthToSpace").tensorflow("DepthToSpace");
}

CUSTOM_OP_IMPL(depth_to_space_bp, 2, 1, false, 0, 2) {
  const DepthBlocks blocks(block, DepthBlocks::Input::Deep);
  blocks.toDepth(shapes::gradientOf(blocks.wideDims(), block.input(1)), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(depth_to_space_bp) {
  shapes::gradientOf(DepthBlocks(block, DepthBlocks::Input::Deep).wideDims(), block.input(1));
  return shapes::shapesOfInputs(block);
}

DECLARE_TYPES(depth_to_space_bp) {
  shapes::givesFloatGradients(getOpDescriptor());
}

DESCRIBE_OP(depth_to_space_bp) {
  op.summary("The gradient of depth_to_space: space_to_depth of grad.");
  op.input("x").input("grad").output("grad_x").intArg("block_size").intArg("is_nhwc");
}

}  // namespace sd::ops
