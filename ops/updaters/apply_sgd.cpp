#include "formulas/updaters.h"
#include "ops/common/checks.h"
#include "ops/updaters/updater.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(apply_sgd, 2, 1, true, -2, 0) {
  const NDArray& params = block.input(0);
  const NDArray& gradients = block.input(1);
  requireArrayLike("gradients", gradients, "params", params);
  require(block.width() == 3 || block.numT() <= 1, "lr must be one float, got {}", block.numT());

  const double lr = block.width() == 3 ? block.input(2).e<double>(0)
                                       : block.floatArg(0, kUsualLearningRate.defaultValue);
  const double rounded = roundedTo(computeType(params.dataType()), lr);
  kernels::map(formula::descend, {params, gradients}, {block.output(0)}, {rounded, lr - rounded});
  return Status::OK;
}

DECLARE_SYN(ApplyGradientDescent, apply_sgd);

DECLARE_TYPES(apply_sgd) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(apply_sgd) {
  op.summary("One step of gradient descent: params - lr * gradients.");
  op.input("params").input("gradients").optionalInput("lr_input").output("new_params");
  op.floatArg("lr", kUsualLearningRate.defaultValue).about(kUsualLearningRate.meaning);
}

}  // namespace sd::ops
