#include "formulas/clipping.h"
#include "kernels/clip.h"
#include "kernels/map.h"
#include "ndops/op.h"

namespace sd::ops {
namespace {

/// The first element of input `index`, in the dtype of x.
NDArray clipBound(const Context& block, int index) {
  const NDArray& bound = block.input(index);
  require(!bound.isEmpty(), "input {}, a bound, is empty", index);
  return bound.view(Shape::scalar(bound.dataType())).cast(block.input(0).dataType());
}

}  // namespace

CONFIGURABLE_OP_IMPL(clipbyvalue, -2, 1, true, -2, 0) {
  const NDArray& x = block.input(0);

  if (block.numT() > 0) {
    const double low = block.floatArg(0);
    const double high = block.floatArg(1);
    require(low < high, "min must be less than max, got {} and {}", low, high);
    kernels::clipByValue(x, low, high, block.output(0));
    return Status::OK;
  }

  require(block.width() >= 3, "min and max are needed, as float arguments or as inputs 1 and 2");
  const NDArray low = clipBound(block, 1);
  const NDArray high = clipBound(block, 2);
  require(!(low.e<double>(0) > high.e<double>(0)), "min must not exceed max, got {} and {}",
          low.e<double>(0), high.e<double>(0));
  kernels::map(formula::clip, {x, low, high}, {block.output(0)});
  return Status::OK;
}

DECLARE_SYN(ClipByValue, clipbyvalue);

DECLARE_TYPES(clipbyvalue) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS})->setSameMode(true);
}

DESCRIBE_OP(clipbyvalue) {
  op.summary("x limited to [min, max], given as arguments or as inputs; NaN passes through.");
  op.input("x").optionalInput("min_input").optionalInput("max_input").output("y");
  op.optionalFloatArg("min").optionalFloatArg("max");
  op.onnx("Clip").tensorflow("ClipByValue");
}

}  // namespace sd::ops
