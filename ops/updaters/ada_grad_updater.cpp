// The updaters that scale each element by the history of its squared gradients.
#include "formulas/updaters.h"
#include "ops/updaters/updater.h"

namespace sd::ops {
namespace {

constexpr Hyperparameter kAdaGrad[] = {learningRateOf(0.1), epsilonOf(1e-6)};
constexpr Hyperparameter kRmsProp[] = {
    learningRateOf(0.1), {"rms_decay", "rms_decay_input", 0.95}, epsilonOf(1e-8)};
constexpr Hyperparameter kAdaDelta[] = {{"rho", "rho_input", 0.95, "the decay of both means"},
                                        epsilonOf(1e-6)};

}  // namespace

UPDATER_OP_IMPL(ada_grad_updater, 2) {
  return UpdaterCall(block, formula::adaGradUpdate, kAdaGrad).run();
}

DESCRIBE_OP(ada_grad_updater) {
  op.summary("AdaGrad's update, and the new sum h of squared gradients.");
  describeUpdater(op, {{"h", "new_h"}}, kAdaGrad);
}

UPDATER_OP_IMPL(rms_prop_updater, 2) {
  return UpdaterCall(block, formula::rmsPropUpdate, kRmsProp).run();
}

DESCRIBE_OP(rms_prop_updater) {
  op.summary("RMSProp's update, and the new mean s of squared gradients.");
  describeUpdater(op, {{"s", "new_s"}}, kRmsProp);
}

UPDATER_OP_IMPL(ada_delta_updater, 3) {
  return UpdaterCall(block, formula::adaDeltaUpdate, kAdaDelta).run();
}

DESCRIBE_OP(ada_delta_updater) {
  op.summary("AdaDelta's update, and the new means of squared gradients and of squared updates.");
  describeUpdater(op, {{"msg", "new_msg"}, {"msdx", "new_msdx"}}, kAdaDelta);
}

}  // namespace sd::ops
