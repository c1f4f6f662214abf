// Gradient descent, plain and with momentum.
#include "formulas/arithmetic.h"
#include "formulas/updaters.h"
#include "kernels/operand_checks.h"
#include "ops/updaters/updater.h"

namespace sd::ops {

UPDATER_OP_IMPL(sgd_updater, 1) {
  const NDArray& gradient = block.input(0);
  if (block.width() > 1 && !gradient.isEmpty()) {
    kernels::requireTypeLike("lr", block.input(1), "the gradient", gradient);
  }
  return UpdaterCall(block, formula::scale, 1).run();
}

DESCRIBE_OP(sgd_updater) {
  op.summary("The update of gradient descent: lr * gradient.");
  describeUpdater(op, {}, {kLearningRate});
}

UPDATER_OP_IMPL(nesterovs_updater, 2) {
  return UpdaterCall(block, formula::nesterovUpdate, 2).run();
}

DESCRIBE_OP(nesterovs_updater) {
  op.summary("The update of gradient descent with Nesterov's momentum, and the new velocity.");
  describeUpdater(op, {{"v", "new_v"}}, {kLearningRate, {"momentum", "momentum_input"}});
}

}  // namespace sd::ops
