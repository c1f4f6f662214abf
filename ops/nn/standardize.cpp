#include "kernels/elementwise/map.h"
#include "kernels/layers/normalisation.h"
#include "kernels/moving/dense.h"
#include "ndops/op.h"
#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {
namespace {

/// From input 1 if `areInput`, else from the integer arguments.
AxisSet standardizedAxes(const Context& block, bool areInput) {
  if (areInput) {
    const DataType type = block.input(1).dataType();
    require(isInteger(type), "the axes must be int32 or int64, got {}", type);
  }
  const Dims axes = areInput ? kernels::readDims(block.input(1)) : Dims(block.intArgs());
  require(!axes.empty(), "at least one axis is needed");
  return AxisSet::of(axes, block.input(0).rankOf());
}

}  // namespace

CONFIGURABLE_OP_IMPL(standardize, 1, 1, true, 0, -2) {
  kernels::standardize(block.input(0), standardizedAxes(block, block.width() > 1), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(standardize) {
  allowFloats(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(1, {ALL_INDICES});
}

DESCRIBE_OP(standardize) {
  op.summary("(x - mean) / standard deviation over the axes, with no epsilon; NaN becomes 0.");
  op.input("x").optionalInput("axes_input").output("y").intArgs("axes").gradient("standardize_bp");
}

CUSTOM_OP_IMPL(standardize_bp, 2, 1, false, 0, -2) {
  kernels::standardizeGradient(block.input(0), block.input(block.width() - 1),
                               standardizedAxes(block, block.width() > 2), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(standardize_bp) {
  const NDArray& grad = block.input(block.width() > 2 ? block.width() - 1 : 1);
  require(isFloat(grad.dataType()), "grad must be a float array, got {}", grad.dataType());
  requireShapeLike("grad", grad, "x", block.input(0));
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(standardize_bp) {
  allowFloats(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(1, {ALL_FLOATS, ALL_INDICES});
}

DESCRIBE_OP(standardize_bp) {
  op.summary("The gradient of standardize.");
  op.input("x").optionalInput("axes_input").input("grad").output("grad_x").intArgs("axes");
}

}  // namespace sd::ops
