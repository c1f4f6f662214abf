#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/reducing/reduce.h"
#include "ops/common/dtype_rules.h"
#include "ops/nn/channels.h"

namespace sd::ops {
namespace {

Channels biasChannels(const Context& block) {
  Channels channels = Channels::firstOrLast(block.input(0), block.boolArg(0, false));
  channels.check("bias", block.input(1));
  return channels;
}

}  // namespace

CUSTOM_OP_IMPL(biasadd, 2, 1, true, 0, 0) {
  const NDArray bias = biasChannels(block).aligned(block.input(1));
  kernels::map(formula::add, {block.input(0), bias}, {block.output(0)}, {}, bias.dataType());
  return Status::OK;
}

DECLARE_SYN(bias_add, biasadd);

DECLARE_SHAPE_FN(biasadd) {
  biasChannels(block);
  return block.outputShapes(block.input(0).shape().dense(block.input(1).dataType()));
}

DECLARE_TYPES(biasadd) {
  getOpDescriptor()->setAllowedInputTypes({ALL_FLOATS})->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(biasadd) {
  op.summary("Adds bias[c] to every element of channel c.");
  op.input("x").input("bias").shaped("[C]").output("y").shaped("like x").typed("like bias");
  op.boolArg("channels_first", false);
  op.gradient("biasadd_bp").tensorflow("BiasAdd").tensorflow("BiasAddV1");
}

CUSTOM_OP_IMPL(biasadd_bp, 3, 2, false, 0, 0) {
  const NDArray g = views::pairWith(block.input(2), block.input(0));
  kernels::reduce(kernels::Fold::Sum, g, biasChannels(block).otherAxes(), block.output(1));
  block.output(0).assign(g);
  return Status::OK;
}

DECLARE_SYN(BiasAddGrad, biasadd_bp);

DECLARE_SHAPE_FN(biasadd_bp) {
  biasChannels(block);
  return block.outputShapes(block.input(0).shape(), block.input(1).shape());
}

DECLARE_TYPES(biasadd_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(biasadd_bp) {
  op.summary("The gradients of biasadd.");
  op.input("x").input("bias").input("grad").output("grad_x").output("grad_bias");
  op.boolArg("channels_first", false);
}

}  // namespace sd::ops
