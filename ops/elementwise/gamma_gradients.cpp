// The gradients of the gamma function's relatives in their last input. Those in the parameters
// before it have no closed form.
#include "formulas/gamma.h"
#include "ops/common/formula_ops.h"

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

}  // namespace

/// INPUTS counts grad too. The body of the description follows.
#define LAST_INPUT_BP_OP_IMPL(NAME, INPUTS, FORMULA)                                            \
  CUSTOM_OP_IMPL(NAME, INPUTS, 1, false, 0, 0) {                                                \
    return differentiateLastInput(block, FORMULA);                                              \
  }                                                                                             \
  DECLARE_SHAPE_FN(NAME) {                                                                      \
    return shapeOfLastInput(block, INPUTS - 1);                                                 \
  }                                                                                             \
  DECLARE_TYPES(NAME) {                                                                         \
    getOpDescriptor()->setAllowedInputTypes({ALL_FLOATS})->setAllowedOutputTypes({ALL_FLOATS}); \
  }                                                                                             \
  DESCRIBE_OP(NAME)

LAST_INPUT_BP_OP_IMPL(polygamma_bp, 3, formula::polygammaGradient) {
  op.summary("The gradient of polygamma in x.");
  op.input("n").input("x").input("grad").output("grad_x");
}

LAST_INPUT_BP_OP_IMPL(zeta_bp, 3, formula::hurwitzZetaGradient) {
  op.summary("The gradient of zeta in q.");
  op.input("x").input("q").input("grad").output("grad_q");
}

LAST_INPUT_BP_OP_IMPL(igamma_bp, 3, formula::lowerGammaGradient) {
  op.summary("The gradient of igamma in x.");
  op.input("a").input("x").input("grad").output("grad_x");
}

LAST_INPUT_BP_OP_IMPL(igammac_bp, 3, formula::upperGammaGradient) {
  op.summary("The gradient of igammac in x.");
  op.input("a").input("x").input("grad").output("grad_x");
}

LAST_INPUT_BP_OP_IMPL(betainc_bp, 4, formula::incompleteBetaGradient) {
  op.summary("The gradient of betainc in x.");
  op.input("a").input("b").input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
