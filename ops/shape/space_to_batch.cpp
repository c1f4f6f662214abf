// Trading the pixels of images for batches, and back.
#include "ops/shape/batch_blocks.h"

namespace sd::ops {
namespace {

using shapes::BatchBlocks;
using shapes::Direction;

OpDescription& describeImageBlocks(OpDescription& op, const char* margins) {
  op.input("x").shaped("[N, H, W, C]").intArg("block_size").about("the side b of a block");
  return op.input(margins).indices().shaped("[2, 2]").about("(top, bottom) and (left, right)");
}

OpDescription& describeBlocks(OpDescription& op, const char* margins) {
  op.input("x").input("block_shape").indices().shaped("[M]");
  return op.input(margins).indices().shaped("[M, 2]").about("(before, after) for axes 1 to M");
}

}  // namespace

BLOCKS_OP_IMPL(space_to_batch, 2, 1, BatchBlocks::ofImages(block, Direction::FromSpace)) {
  op.summary("Pads NHWC images with zeros, and gives each offset in a square block its own batch.");
  describeImageBlocks(op, "paddings").output("y").shaped("[N b b, padded H / b, padded W / b, C]");
  op.gradient("space_to_batch_bp").tensorflow("SpaceToBatch");
}

BLOCKS_GRADIENT_OP_IMPL(space_to_batch_bp, 3, 1,
                        BatchBlocks::ofImages(block, Direction::FromSpace)) {
  op.summary("The gradient of space_to_batch: batch_to_space of grad.");
  describeImageBlocks(op, "paddings").input("grad").output("grad_x");
}

BLOCKS_OP_IMPL(batch_to_space, 2, 1, BatchBlocks::ofImages(block, Direction::ToSpace)) {
  op.summary("Interleaves batches of NHWC images into square blocks, and crops the result.");
  describeImageBlocks(op, "crops").output("y").shaped("[N / b / b, H b - crops, W b - crops, C]");
  op.gradient("batch_to_space_bp").tensorflow("BatchToSpace");
}

BLOCKS_GRADIENT_OP_IMPL(batch_to_space_bp, 3, 1, BatchBlocks::ofImages(block, Direction::ToSpace)) {
  op.summary("The gradient of batch_to_space: space_to_batch of grad.");
  describeImageBlocks(op, "crops").input("grad").output("grad_x");
}

BLOCKS_OP_IMPL(space_to_batch_nd, 3, 0, BatchBlocks::ofAnyRank(block, Direction::FromSpace)) {
  op.summary(
      "Pads the axes after the first with zeros, and gives each offset in a block its own batch.");
  describeBlocks(op, "paddings").gradient("space_to_batch_nd_bp").tensorflow("SpaceToBatchND");
  op.output("y").shaped("x padded, with axes 1 to M divided by block_shape and axis 0 multiplied");
}

BLOCKS_GRADIENT_OP_IMPL(space_to_batch_nd_bp, 4, 0,
                        BatchBlocks::ofAnyRank(block, Direction::FromSpace)) {
  op.summary("The gradient of space_to_batch_nd: batch_to_space_nd of grad.");
  describeBlocks(op, "paddings").input("grad").output("grad_x");
}

BLOCKS_OP_IMPL(batch_to_space_nd, 3, 0, BatchBlocks::ofAnyRank(block, Direction::ToSpace)) {
  op.summary(
      "Interleaves batches into blocks along the axes after the first, and crops the result.");
  describeBlocks(op, "crops").gradient("batch_to_space_nd_bp").tensorflow("BatchToSpaceND");
  op.output("y").shaped("x with axes 1 to M multiplied by block_shape and axis 0 divided, cropped");
}

BLOCKS_GRADIENT_OP_IMPL(batch_to_space_nd_bp, 4, 0,
                        BatchBlocks::ofAnyRank(block, Direction::ToSpace)) {
  op.summary("The gradient of batch_to_space_nd: space_to_batch_nd of grad.");
  describeBlocks(op, "crops").input("grad").output("grad_x");
}

}  // namespace sd::ops
