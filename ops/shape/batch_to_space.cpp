#include "ops/shape/batch_blocks.h"
#include "ops/shape/family.h"

namespace sd::ops {
namespace {

using shapes::BatchBlocks;

BatchBlocks imageBlocksInBatch(const Context& block) {
  return BatchBlocks::ofImages(block, BatchBlocks::Input::Batched);
}

BatchBlocks blocksInBatch(const Context& block) {
  return BatchBlocks::ofAnyRank(block, BatchBlocks::Input::Batched);
}

}  // namespace

CUSTOM_OP_IMPL(batch_to_space, 2, 1, false, 0, 1) {
  imageBlocksInBatch(block).toSpace(block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(batch_to_space) {
  return block.outputShapes(
      Shape(block.input(0).dataType(), imageBlocksInBatch(block).spatialDims()));
}

DECLARE_TYPES(batch_to_space) {
  shapes::movesAnyType(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(batch_to_space) {
  op.summary("Interleaves batches of NHWC images into square blocks, and crops the result.");
  op.input("x").input("crops").output("y").intArg("block_size");
  op.gradient("batch_to_space_bp").tensorflow("BatchToSpace");
}

CUSTOM_OP_IMPL(batch_to_space_bp, 3, 1, false, 0, 1) {
  const BatchBlocks blocks = imageBlocksInBatch(block);
  blocks.toBatch(shapes::gradientOf(blocks.spatialDims(), block.input(2)), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(batch_to_space_bp) {
  shapes::gradientOf(imageBlocksInBatch(block).spatialDims(), block.input(2));
  return shapes::shapesOfInputs(block);
}

DECLARE_TYPES(batch_to_space_bp) {
  shapes::givesFloatGradients(getOpDescriptor());
}

DESCRIBE_OP(batch_to_space_bp) {
  op.summary("The gradient of batch_to_space: space_to_batch of grad.");
  op.input("x").input("crops").input("grad").output("grad_x").intArg("block_size");
}

CUSTOM_OP_IMPL(batch_to_space_nd, 3, 1, false, 0, 0) {
  blocksInBatch(block).toSpace(block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(batch_to_space_nd) {
  return block.outputShapes(Shape(block.input(0).dataType(), blocksInBatch(block).spatialDims()));
}

DECLARE_TYPES(batch_to_space_nd) {
  shapes::movesAnyType(getOpDescriptor())
      ->setAllowedInputTypes(1, {ALL_INTS})
      ->setAllowedInputTypes(2, {ALL_INTS});
}

DESCRIBE_OP(batch_to_space_nd) {
  op.summary(
      "Interleaves batches into blocks along the axes after the first, and crops the result.");
  op.input("x").input("block_shape").input("crops").output("y");
  op.gradient("batch_to_space_nd_bp").tensorflow("BatchToSpaceND");
}

CUSTOM_OP_IMPL(batch_to_space_nd_bp, 4, 1, false, 0, 0) {
  const BatchBlocks blocks = blocksInBatch(block);
  blocks.toBatch(shapes::gradientOf(blocks.spatialDims(), block.input(3)), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(batch_to_space_nd_bp) {
  shapes::gradientOf(blocksInBatch(block).spatialDims(), block.input(3));
  return shapes::shapesOfInputs(block);
}

DECLARE_TYPES(batch_to_space_nd_bp) {
  shapes::givesFloatGradients(getOpDescriptor());
}

DESCRIBE_OP(batch_to_space_nd_bp) {
  op.summary("The gradient of batch_to_space_nd: space_to_batch_nd of grad.");
  op.input("x").input("block_shape").input("crops").input("grad").output("grad_x");
}

}  // namespace sd::ops
