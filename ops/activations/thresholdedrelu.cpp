#include <cmath>

#include "formulas/activations.h"
#include "ndops/op.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(thresholdedrelu, 1, 1, true, 0, 0) {
  const double theta = roundedTo(block.input(0).dataType(), block.floatArg(0, 0));
  return mapInput(block, formula::thresholdedRelu, {theta});
}

DECLARE_TYPES(thresholdedrelu) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(thresholdedrelu) {
  op.summary("x where it exceeds theta, else 0.");
  op.input("x").output("y").floatArg("theta", 0);
  op.gradient("thresholdedrelu_bp");
}

CONFIGURABLE_OP_IMPL(thresholdedrelu_bp, 2, 1, true, 0, 0) {
  const DataType type = block.input(0).dataType();
  const double given = block.floatArg(0, 0);
  double theta = roundedTo(type, given);
  // libnd4j compares float32 data with the unrounded theta, which is as if it were rounded down.
  if (type == FLOAT32 && theta > given)
    theta = std::nextafter(static_cast<float>(theta), -HUGE_VALF);
  return mapGradient(block, formula::thresholdGradient, {theta});
}

DECLARE_TYPES(thresholdedrelu_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(thresholdedrelu_bp) {
  op.summary("The gradient of thresholdedrelu.");
  op.input("x").input("grad").output("grad_x").floatArg("theta", 0);
}

}  // namespace sd::ops
