#include "formulas/comparisons.h"
#include "kernels/elementwise/predicates.h"
#include "ndops/strings.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

void gradientsOfNanReplacement(BinaryInput x, BinaryInput y, const NDArray& grad) {
  const NDArray isReplaced = kernels::mapped(formula::isNan, {x.value});
  const NDArray terms = NDArray::uninitialized(grad.shape());
  const kernels::Literal zero(0);

  kernels::map(formula::select, {isReplaced, zero, grad}, {terms}, {}, grad.dataType());
  sumToGradient(terms, x.gradient);
  kernels::map(formula::select, {isReplaced, grad, zero}, {terms}, {}, grad.dataType());
  sumToGradient(terms, y.gradient);
}

template <const kernels::MapKernel& Test>
void classify(const NDArray& x, const NDArray& y, kernels::Constants /*args*/) {
  kernels::mapClassification(Test, x, y);
}

}  // namespace

MAP_TO_DTYPE_OP_IMPL(isnan, BOOL, classify<formula::isNan>, false) {
  describeMap(op, "Whether x is NaN.").shaped("like x");
  op.onnx("IsNaN").tensorflow("IsNan");
}

MAP_TO_DTYPE_OP_IMPL(isinf, BOOL, classify<formula::isInfinite>, false) {
  describeMap(op, "Whether x is an infinity.").shaped("like x");
  op.onnx("IsInf").tensorflow("IsInf");
}

MAP_TO_DTYPE_OP_IMPL(isfinite, BOOL, classify<formula::isFinite>, false) {
  describeMap(op, "Whether x is neither NaN nor an infinity.").shaped("like x");
  op.tensorflow("IsFinite");
}

BINARY_OP_IMPL(replace_nans, allowArithmeticTypes, kernels::replaceNan) {
  describeBinary(op, "y where x is NaN, else x.");
  op.promotes(OpFacts::Promotion::Never).gradient("replace_nans_bp");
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
  op.summary("A copy of x; or, if it holds a NaN or an infinity, an error with the message.");
  op.input("x").input("message").output("y").shaped("like x");
  op.gradient("cast_bp").tensorflow("CheckNumerics");
}

}  // namespace sd::ops
