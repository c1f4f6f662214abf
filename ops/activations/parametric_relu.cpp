#include "formulas/activations.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

void gradientsOfParametricRelu(BinaryInput x, BinaryInput slope, const NDArray& grad) {
  const NDArray terms = NDArray::uninitialized(grad.shape().dense(computeType(grad.dataType())));

  kernels::map(formula::leakyReluGradient, {x.value, grad, slope.value}, {terms}, {},
               grad.dataType());
  sumToGradient(terms, x.gradient);
  kernels::map(formula::leakyReluAlphaGradient, {x.value, grad}, {terms}, {}, grad.dataType());
  sumToGradient(terms, slope.gradient);
}

}  // namespace

BINARY_OP_IMPL(parametric_relu, allowNumberTypes, mapPair<formula::leakyRelu>) {
  describeBinary(op,
                 "y * x where x is negative, else x. Unlike prelu, it broadcasts the slopes y.");
  op.formula(just<formula::leakyRelu>);
  op.gradient("parametric_relu_bp").onnx("PRelu");
}

BINARY_GRADIENT_OP_IMPL(parametric_relu_bp, parametric_relu, gradientsOfParametricRelu);

}  // namespace sd::ops
