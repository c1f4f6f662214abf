#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"
#include "ops/nn/heads.h"

namespace sd::ops {
namespace {

NDArray headsOfInput(const Context& block) {
  return splitHeads("x", block.input(0), block.intArg(0));
}

}  // namespace

CUSTOM_OP_IMPL(split_heads, 1, 1, false, 0, 1) {
  block.output(0).assign(headsOfInput(block));
  return Status::OK;
}

DECLARE_SHAPE_FN(split_heads) {
  return block.outputShapes(headsOfInput(block).shape().dense());
}

DECLARE_TYPES(split_heads) {
  allowArithmeticTypes(getOpDescriptor());
}

DESCRIBE_OP(split_heads) {
  op.summary("x with an axis for its heads, unless it has one already.");
  op.input("x").shaped(kHeadsShape).output("y").shaped("[B, H, T, D]").intArg("heads");
  op.gradient("split_heads_bp");
  op.viewOf([](const Context& block, int) { return std::optional(headsOfInput(block)); });
}

CUSTOM_OP_IMPL(split_heads_bp, 2, 1, false, 0, 1) {
  splitHeads("grad_x", block.output(0), block.intArg(0)).assign(block.input(1));
  return Status::OK;
}

DECLARE_SHAPE_FN(split_heads_bp) {
  requireDims("grad", block.input(1), headsOfInput(block).dims());
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(split_heads_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(split_heads_bp) {
  op.summary("The gradient of split_heads.");
  op.input("x").shapeOnly().input("grad").output("grad_x").intArg("heads");
}

}  // namespace sd::ops
