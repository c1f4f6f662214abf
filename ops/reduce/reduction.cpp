#include "ops/reduce/reduction.h"

#include "kernels/dense.h"

namespace sd::ops {

Reduction::Reduction(const Context& block, int axesInput) {
  const NDArray& x = block.input(0);
  const Dims given =
      block.width() > axesInput ? kernels::readDims(block.input(axesInput)) : Dims(block.intArgs());
  require(given.size() <= x.rankOf(), "the axes {} are too many for shape {}", given, x.dims());
  axes = AxisSet::ofOrAll(given, x.rankOf());
  keptDims = reducedDims(x.dims(), axes, true);

  // libnd4j drops the axis of a vector that is reduced whole, whatever keep_dims says.
  const bool keepDims = block.boolArg(0, block.floatArg(0, 0) != 0);
  resultDims = reducedDims(x.dims(), axes, keepDims && !(x.rankOf() == 1 && given.empty()));
}

NDArray Reduction::spread(const NDArray& grad) const {
  require(grad.lengthOf() == productOf(keptDims) || grad.lengthOf() == 1,
          "grad must have the shape {} of the result, got {}", resultDims, grad.dims());
  return views::reshape(grad, grad.lengthOf() == 1 ? Dims() : keptDims);
}

OpDescription& describeReduction(OpDescription& op, const char* summary) {
  op.summary(summary).input("x").optionalInput("axes_input").output("y");
  return op.intArgs("axes").boolArg("keep_dims", false);
}

void describeReductionGradient(OpDescription& op, const char* summary) {
  op.summary(summary).input("x").input("grad").optionalInput("axes_input").output("grad_x");
  op.intArgs("axes").boolArg("keep_dims", false);
}

}  // namespace sd::ops
