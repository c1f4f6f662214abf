#include "ops/shape/batch_blocks.h"
#include "ops/shape/family.h"

namespace sd::ops {
namespace {

using shapes::BatchBlocks;

BatchBlocks imageBlocksInSpace(const Context& block) {
  return BatchBlocks::ofImages(block, BatchBlocks::Input::Spatial);
}

BatchBlocks blocksInSpace(const Context& block) {
  return BatchBlocks::ofAnyRank(block, BatchBlocks::Input::Spatial);
}

}  // namespace

CUSTOM_OP_IMPL(space_to_batch, 2, 1, false, 0, 1) {
  imageBlocksInSpace(block).toBatch(block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(space_to_batch) {
  return block.outputShapes(
      Shape(block.input(0).dataType(), imageBlocksInSpace(block).batchedDims()));
}

DECLARE_TYPES(space_to_batch) {
  shapes::movesAnyType(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(space_to_batch) {
  op.summary("Pads NHWC images with zeros, and gives each offset in a square block its own batch.");
  op.input("x").input("paddings").output("y").intArg("block_size");
  op.gradient("space_to_batch_bp").tensorflow("SpaceToBatch");
}

CUSTOM_OP_IMPL(space_to_batch_bp, 3, 1, false, 0, 1) {
  const BatchBlocks blocks = imageBlocksInSpace(block);
  blocks.toSpace(shapes::gradientOf(blocks.batchedDims(), block.input(2)), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(space_to_batch_bp) {
  shapes::gradientOf(imageBlocksInSpace(block).batchedDims(), block.input(2));
  return shapes::shapesOfInputs(block);
}

DECLARE_TYPES(space_to_batch_bp) {
  shapes::givesFloatGradients(getOpDescriptor());
}

DESCRIBE_OP(space_to_batch_bp) {
  op.summary("The gradient of space_to_batch: batch_to_space of grad.");
  op.input("x").input("paddings").input("grad").output("grad_x").intArg("block_size");
}

CUSTOM_OP_IMPL(space_to_batch_nd, 3, 1, false, 0, 0) {
  blocksInSpace(block).toBatch(block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(space_to_batch_nd) {
  return block.outputShapes(Shape(block.input(0).dataType(), blocksInSpace(block).batchedDims()));
}

DECLARE_TYPES(space_to_batch_nd) {
  shapes::movesAnyType(getOpDescriptor())
      ->setAllowedInputTypes(1, {ALL_INTS})
      ->setAllowedInputTypes(2, {ALL_INTS});
}

DESCRIBE_OP(space_to_batch_nd) {
  op.summary(
      "Pads the axes after the first with zeros, and gives each offset in a block its own batch.");
  op.input("x").input("block_shape").input("paddings").output("y");
  op.gradient("space_to_batch_nd_bp").tensorflow("SpaceToBatchND");
}

CUSTOM_OP_IMPL(space_to_batch_nd_bp, 4, 1, false, 0, 0) {
  const BatchBlocks blocks = blocksInSpace(block);
  blocks.toSpace(shapes::gradientOf(blocks.batchedDims(), block.input(3)), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(space_to_batch_nd_bp) {
  shapes::gradientOf(blocksInSpace(block).batchedDims(), block.input(3));
  return shapes::shapesOfInputs(block);
}

DECLARE_TYPES(space_to_batch_nd_bp) {
  shapes::givesFloatGradients(getOpDescriptor());
}

DESCRIBE_OP(space_to_batch_nd_bp) {
  op.summary("The gradient of space_to_batch_nd: batch_to_space_nd of grad.");
  op.input("x").input("block_shape").input("paddings").input("grad").output("grad_x");
}

}  // namespace sd::ops
