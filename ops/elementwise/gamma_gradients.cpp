// The gradients of the gamma function's relatives in their last input. Those in the parameters
// before it have no closed form.
#include "formulas/gamma.h"
#include "ops/elementwise/binary.h"

namespace sd::ops {
namespace {

/// For an op whose inputs are those of the forward op, and then grad.
Status differentiateLastInput(Context& block, const kernels::MapKernel& kernel) {
  const int count = kernel.signature.inputs;
  const NDArray& grad = block.input(count - 1);
  if (grad.isEmpty()) {
    block.output(0).nullify();
    return Status::OK;
  }

  Operands::Entry inputs[kMaxOperands];
  for (int k = 0; k < count; ++k) inputs[k] = block.input(k);

  const NDArray terms = NDArray::uninitialized(grad.shape().dense(computeType(grad.dataType())));
  kernels::map(kernel, {inputs, count}, {terms}, {}, grad.dataType());
  sumToGradient(terms, block.output(0));
  return Status::OK;
}

ShapeList* shapeOfLastInput(Context& block, int count) {
  const NDArray& grad = block.input(count);
  for (int k = 0; k < count && !grad.isEmpty(); ++k)
    requireBroadcastsTo(block.input(k), grad.dims());
  return block.outputShapes(block.input(count - 1).shape());
}

void allowAnyFloats(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_FLOATS})->setAllowedOutputTypes({ALL_FLOATS});
}

}  // namespace

CUSTOM_OP_IMPL(polygamma_bp, 3, 1, false, 0, 0) {
  return differentiateLastInput(block, formula::polygammaGradient);
}

DECLARE_SHAPE_FN(polygamma_bp) {
  return shapeOfLastInput(block, 2);
}

DECLARE_TYPES(polygamma_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(polygamma_bp) {
  op.summary("The gradient of polygamma in x.");
  op.input("n").input("x").input("grad").output("grad_x");
}

CUSTOM_OP_IMPL(zeta_bp, 3, 1, false, 0, 0) {
  return differentiateLastInput(block, formula::hurwitzZetaGradient);
}

DECLARE_SHAPE_FN(zeta_bp) {
  return shapeOfLastInput(block, 2);
}

DECLARE_TYPES(zeta_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(zeta_bp) {
  op.summary("The gradient of zeta in q.");
  op.input("x").input("q").input("grad").output("grad_q");
}

CUSTOM_OP_IMPL(igamma_bp, 3, 1, false, 0, 0) {
  return differentiateLastInput(block, formula::lowerGammaGradient);
}

DECLARE_SHAPE_FN(igamma_bp) {
  return shapeOfLastInput(block, 2);
}

DECLARE_TYPES(igamma_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(igamma_bp) {
  op.summary("The gradient of igamma in x.");
  op.input("a").input("x").input("grad").output("grad_x");
}

CUSTOM_OP_IMPL(igammac_bp, 3, 1, false, 0, 0) {
  return differentiateLastInput(block, formula::upperGammaGradient);
}

DECLARE_SHAPE_FN(igammac_bp) {
  return shapeOfLastInput(block, 2);
}

DECLARE_TYPES(igammac_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(igammac_bp) {
  op.summary("The gradient of igammac in x.");
  op.input("a").input("x").input("grad").output("grad_x");
}

CUSTOM_OP_IMPL(betainc_bp, 4, 1, false, 0, 0) {
  return differentiateLastInput(block, formula::incompleteBetaGradient);
}

DECLARE_SHAPE_FN(betainc_bp) {
  return shapeOfLastInput(block, 3);
}

DECLARE_TYPES(betainc_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(betainc_bp) {
  op.summary("The gradient of betainc in x.");
  op.input("a").input("b").input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
