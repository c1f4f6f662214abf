#include "formulas/arithmetic.h"
#include "kernels/activation.h"
#include "kernels/reduce.h"
#include "ndops/op.h"

namespace sd::ops {
namespace {

/// The dimensions under which the bias broadcasts to x.
Dims biasDims(const Context& block) {
  const NDArray& x = block.input(0);
  const NDArray& bias = block.input(1);
  const int axis = normalizeAxis(block.boolArg(0, false) ? 1 : -1, x.rankOf());
  require(bias.dims() == DimSpan{x.sizeAt(axis)},
          "bias must have shape [{}] for x of shape {}, got {}", x.sizeAt(axis), x.dims(),
          bias.dims());

  Dims dims = Dims::filled(x.rankOf(), 1);
  dims[axis] = bias.lengthOf();
  return dims;
}

}  // namespace

CUSTOM_OP_IMPL(biasadd, 2, 1, true, 0, 0) {
  const NDArray bias = views::reshape(block.input(1), biasDims(block));
  kernels::map(formula::add, {block.input(0), bias}, {block.output(0)}, {}, bias.dataType());
  return Status::OK;
}

DECLARE_SYN(bias_add, biasadd);

DECLARE_SHAPE_FN(biasadd) {
  return block.outputShapes(block.input(0).shape().dense(block.input(1).dataType()));
}

DECLARE_TYPES(biasadd) {
  getOpDescriptor()->setAllowedInputTypes({ALL_FLOATS})->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(biasadd) {
  op.summary("Adds bias[c] to every element of channel c.");
  op.input("x").input("bias").output("y").boolArg("channels_first", false);
  op.gradient("biasadd_bp").tensorflow("BiasAdd").tensorflow("BiasAddV1");
}

CUSTOM_OP_IMPL(biasadd_bp, 3, 2, false, 0, 0) {
  const NDArray g = views::pairWith(block.input(2), block.input(0));
  const AxisSet shared = kernels::stretchedAxes(biasDims(block), g.dims());
  kernels::reduce(kernels::Fold::Sum, g, shared, block.output(1));
  block.output(0).assign(g);
  return Status::OK;
}

DECLARE_SYN(BiasAddGrad, biasadd_bp);

DECLARE_SHAPE_FN(biasadd_bp) {
  return block.outputShapes(block.input(0).shape(), block.input(1).shape());
}

DECLARE_TYPES(biasadd_bp) {
  kernels::allowFloats(getOpDescriptor());
}

DESCRIBE_OP(biasadd_bp) {
  op.summary("The gradients of biasadd.");
  op.input("x").input("bias").input("grad").output("grad_x").output("grad_bias");
  op.boolArg("channels_first", false);
}

}  // namespace sd::ops
