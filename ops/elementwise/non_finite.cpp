#include "formulas/comparisons.h"
#include "kernels/elementwise/predicates.h"
#include "kernels/elementwise/unary.h"
#include "ndops/strings.h"
#include "ops/common/formula_ops.h"
#include "ops/elementwise/binary.h"

namespace sd::ops {
namespace {

void gradientsOfNanReplacement(Side x, Side y, const NDArray& grad) {
  const NDArray isReplaced = kernels::mapped(formula::isNan, {x.value});
  const NDArray terms = NDArray::uninitialized(grad.shape());
  const kernels::Literal zero(0);

  kernels::map(formula::select, {isReplaced, zero, grad}, {terms}, {}, grad.dataType());
  sumToGradient(terms, x.gradient);
  kernels::map(formula::select, {isReplaced, grad, zero}, {terms}, {}, grad.dataType());
  sumToGradient(terms, y.gradient);
}

}  // namespace

CUSTOM_OP_IMPL(isnan, 1, 1, false, 0, 0) {
  kernels::mapClassification(formula::isNan, block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(isnan) {
  return block.outputShapes(block.input(0).shape().dense(BOOL));
}

DECLARE_TYPES(isnan) {
  allowTestTypes(getOpDescriptor());
}

DESCRIBE_OP(isnan) {
  describeMap(op, "Whether x is NaN.");
  op.onnx("IsNaN").tensorflow("IsNan");
}

CUSTOM_OP_IMPL(isinf, 1, 1, false, 0, 0) {
  kernels::mapClassification(formula::isInfinite, block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(isinf) {
  return block.outputShapes(block.input(0).shape().dense(BOOL));
}

DECLARE_TYPES(isinf) {
  allowTestTypes(getOpDescriptor());
}

DESCRIBE_OP(isinf) {
  describeMap(op, "Whether x is an infinity.");
  op.onnx("IsInf").tensorflow("IsInf");
}

CUSTOM_OP_IMPL(isfinite, 1, 1, false, 0, 0) {
  kernels::mapClassification(formula::isFinite, block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(isfinite) {
  return block.outputShapes(block.input(0).shape().dense(BOOL));
}

DECLARE_TYPES(isfinite) {
  allowTestTypes(getOpDescriptor());
}

DESCRIBE_OP(isfinite) {
  describeMap(op, "Whether x is neither NaN nor an infinity.");
  op.tensorflow("IsFinite");
}

BINARY_OP_IMPL(replace_nans, allowArithmeticTypes, kernels::replaceNan) {
  describeBinary(op, "y where x is NaN, else x.");
  op.gradient("replace_nans_bp");
}

BINARY_GRADIENT_OP_IMPL(replace_nans_bp, replace_nans, gradientsOfNanReplacement);

CUSTOM_OP_IMPL(check_numerics, 2, 1, true, 0, 0) {
  const NDArray& x = block.input(0);
  const NDArray& message = block.input(1);
  if (kernels::anyOf(formula::isNotFinite, {x})) {
    const strings::Reader reader(message);
    fail("x holds {}: {}",
         std::string_view(kernels::anyOf(formula::isNan, {x}) ? "a NaN" : "an infinity"),
         message.isEmpty() ? std::string_view() : reader.texts()[0]);
  }

  kernels::copy(x, block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(check_numerics) {
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(check_numerics) {
  getOpDescriptor()
      ->setAllowedInputTypes(0, {ALL_FLOATS})
      ->setAllowedInputTypes(1, {ALL_STRINGS})
      ->setSameMode(true);
}

DESCRIBE_OP(check_numerics) {
  op.summary(
      "A copy of x; or, if it holds a NaN or an infinity, an error with the "
      "message.");
  op.input("x").input("message").output("y");
  op.gradient("cast_bp").tensorflow("CheckNumerics");
}

}  // namespace sd::ops
