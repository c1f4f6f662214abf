#include "formulas/clipping.h"
#include "kernels/elementwise/formula_call.h"
#include "kernels/elementwise/unary.h"
#include "kernels/reducing/reduce.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {
namespace {

/// The first element of input `index`, in the dtype of x.
NDArray clipBound(const Context& block, int index) {
  const NDArray& bound = block.input(index);
  require(!bound.isEmpty(), "input {}, a bound, is empty", index);
  return bound.view(Shape::scalar(bound.dataType())).cast(block.input(0).dataType());
}

struct ClipBounds {
  NDArray low;
  NDArray high;
};

/// From the float arguments if there are any, else from among the first `inputCount` inputs.
ClipBounds clipBounds(const Context& block, int inputCount) {
  if (block.numT() > 0) {
    const double low = block.floatArg(0);
    const double high = block.floatArg(1);
    require(low < high, "min must be less than max, got {} and {}", low, high);

    const DataType type = block.input(0).dataType();
    return {NDArray::scalar(low, type), NDArray::scalar(high, type)};
  }

  require(inputCount >= 3, "min and max are needed, as float arguments or as inputs 1 and 2");
  ClipBounds bounds = {clipBound(block, 1), clipBound(block, 2)};
  const auto low = bounds.low.e<double>(0);
  const auto high = bounds.high.e<double>(0);
  require(!(low > high), "min must not exceed max, got {} and {}", low, high);
  return bounds;
}

/// Bounds that are inputs must be checked against each other, which no formula does.
kernels::FormulaCall clippingFormula(const Context& block) {
  if (block.numT() == 0) return {};

  const ClipBounds bounds = clipBounds(block, 1);
  return {&formula::clip, {bounds.low.e<double>(0), bounds.high.e<double>(0)}};
}

}  // namespace

CONFIGURABLE_OP_IMPL(clipbyvalue, -2, 1, true, -2, 0) {
  const auto [low, high] = clipBounds(block, block.width());
  kernels::map(formula::clip, {block.input(0), low, high}, {block.output(0)});
  return Status::OK;
}

DECLARE_SYN(ClipByValue, clipbyvalue);

DECLARE_TYPES(clipbyvalue) {
  allowNumberTypes(getOpDescriptor());
}

DESCRIBE_OP(clipbyvalue) {
  op.summary("x limited to [min, max], given as arguments or as inputs; NaN passes through.");
  op.input("x").operand().optionalInput("min_input").operand().optionalInput("max_input").operand();
  op.output("y").optionalFloatArg("min").optionalFloatArg("max");
  op.formula(clippingFormula).gradient("clipbyvalue_bp").onnx("Clip").tensorflow("ClipByValue");
}

CUSTOM_OP_IMPL(clipbyvalue_bp, 2, 1, false, -2, 0) {
  const int inputCount = block.width() - 1;
  const NDArray& x = block.input(0);
  const NDArray grad = kernels::gradientFor(x, block.input(inputCount));
  const auto [low, high] = clipBounds(block, inputCount);

  kernels::map(formula::clipGradient, {x, grad, low, high}, {block.output(0)});
  for (int k = 1; k < inputCount; ++k) block.output(k).nullify();
  if (block.numT() > 0) return Status::OK;

  const auto sumWhereLess = [&](const NDArray& a, const NDArray& b) {
    return kernels::reduced(kernels::Fold::Sum, formula::gradientWhereLess, {grad, a, b},
                            AxisSet::all(x.rankOf()))
        .e<double>(0);
  };
  block.output(1).p(0, x.isEmpty() ? 0 : sumWhereLess(x, low));
  block.output(2).p(0, x.isEmpty() ? 0 : sumWhereLess(high, x));
  return Status::OK;
}

DECLARE_SHAPE_FN(clipbyvalue_bp) {
  require(block.width() > 1, "grad is needed");

  ShapeList* shapes = block.outputShapes();
  for (int k = 0; k + 1 < block.width(); ++k) shapes->borrow(block.input(k).shape());
  return shapes;
}

DECLARE_TYPES(clipbyvalue_bp) {
  allowNumberTypes(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(0, {ALL_FLOATS});
}

DESCRIBE_OP(clipbyvalue_bp) {
  op.summary("The gradients of clipbyvalue. An element that equals a bound counts as inside.");
  op.input("x").optionalInput("min_input").optionalInput("max_input").input("grad");
  op.output("grad_x").optionalOutput("grad_min_input").optionalOutput("grad_max_input");
  op.optionalFloatArg("min").optionalFloatArg("max");
}

}  // namespace sd::ops
