// The updaters that scale each element by the history of its squared gradients.
#include "formulas/updaters.h"
#include "ops/updaters/updater.h"

namespace sd::ops {

UPDATER_OP_IMPL(ada_grad_updater, 2) {
  return UpdaterCall(block, formula::adaGradUpdate, 2).run();
}

DESCRIBE_OP(ada_grad_updater) {
  op.summary("AdaGrad's update, and the new sum h of squared gradients.");
  describeUpdater(op, {{"h", "new_h"}}, {kLearningRate, kUpdaterEpsilon});
}

UPDATER_OP_IMPL(rms_prop_updater, 2) {
  return UpdaterCall(block, formula::rmsPropUpdate, 3).run();
}

DESCRIBE_OP(rms_prop_updater) {
  op.summary("RMSProp's update, and the new mean s of squared gradients.");
  describeUpdater(op, {{"s", "new_s"}},
                  {kLearningRate, {"rms_decay", "rms_decay_input"}, kUpdaterEpsilon});
}

UPDATER_OP_IMPL(ada_delta_updater, 3) {
  return UpdaterCall(block, formula::adaDeltaUpdate, 2).run();
}

DESCRIBE_OP(ada_delta_updater) {
  op.summary("AdaDelta's update, and the new means of squared gradients and of squared updates.");
  describeUpdater(op, {{"msg", "new_msg"}, {"msdx", "new_msdx"}},
                  {{"rho", "rho_input"}, kUpdaterEpsilon});
}

}  // namespace sd::ops
