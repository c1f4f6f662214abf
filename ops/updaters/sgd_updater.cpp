// Gradient descent, plain and with momentum.
#include "formulas/arithmetic.h"
#include "formulas/updaters.h"
#include "ops/common/checks.h"
#include "ops/updaters/updater.h"

namespace sd::ops {
namespace {

constexpr Hyperparameter kSgd[] = {kUsualLearningRate};
constexpr Hyperparameter kNesterovs[] = {learningRateOf(0.1), {"momentum", "momentum_input", 0.9}};

}  // namespace

UPDATER_OP_IMPL(sgd_updater, 1) {
  const NDArray& gradient = block.input(0);
  if (block.width() > 1 && !gradient.isEmpty()) {
    requireTypeLike("lr", block.input(1), "the gradient", gradient);
  }
  return UpdaterCall(block, formula::scale, kSgd).run();
}

DESCRIBE_OP(sgd_updater) {
  op.summary("The update of gradient descent: lr * gradient.");
  describeUpdater(op, {}, kSgd);
}

UPDATER_OP_IMPL(nesterovs_updater, 2) {
  return UpdaterCall(block, formula::nesterovUpdate, kNesterovs).run();
}

DESCRIBE_OP(nesterovs_updater) {
  op.summary("The update of gradient descent with Nesterov's momentum, and the new velocity.");
  describeUpdater(op, {{"v", "new_v"}}, kNesterovs);
}

}  // namespace sd::ops
