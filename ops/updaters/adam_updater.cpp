// Adam and its variants.
#include <cmath>

#include "formulas/updaters.h"
#include "ops/updaters/updater.h"

namespace sd::ops {
namespace {

constexpr Hyperparameter kBeta1 = {"beta1", "beta1_input", 0.9, "the decay of the first moment"};
constexpr Hyperparameter kBeta2 = {"beta2", "beta2_input", 0.999, "the decay of the second moment"};
constexpr Hyperparameter kAdam[] = {kUsualLearningRate, kBeta1, kBeta2, epsilonOf(1e-8)};
constexpr Hyperparameter kAdaBelief[] = {kUsualLearningRate, kBeta1, kBeta2, epsilonOf(1e-14)};

/// 1 - decay^t, which makes up for a moving average's start at zero.
double biasCorrection(const Context& block, double decay) {
  return 1 - std::pow(decay, static_cast<double>(block.intArg(0, 0)) + 1);
}

/// Epsilon replaces a step that the bias corrections have made 0, infinite or NaN.
double usableStep(double step, double lr, double epsilon) {
  if (lr == 0) return 0;
  return step != 0 && std::isfinite(step) ? step : epsilon;
}

Status updateLikeAdam(Context& block, const kernels::MapKernel& formula,
                      Hyperparameters hyperparameters = kAdam) {
  const UpdaterCall call(block, formula, hyperparameters);
  const auto [lr, beta1, beta2, epsilon] = call.hyperparameters();
  const double step = lr * std::sqrt(biasCorrection(block, beta2)) / biasCorrection(block, beta1);
  return call.run({usableStep(step, lr, epsilon), beta1, beta2, epsilon});
}

void describeLikeAdam(OpDescription& op, std::initializer_list<UpdaterState> states,
                      Hyperparameters hyperparameters = kAdam) {
  describeUpdater(op, states, hyperparameters);
  op.intArg("iteration", 0).about("the steps so far, for the bias correction");
}

constexpr UpdaterState kFirstMoment = {"m", "new_m"};
constexpr UpdaterState kSecondMoment = {"v", "new_v"};

}  // namespace

UPDATER_OP_IMPL(adam_updater, 3) {
  return updateLikeAdam(block, formula::adamUpdate);
}

DESCRIBE_OP(adam_updater) {
  op.summary("Adam's update, and the new second moment v and first moment m.");
  describeLikeAdam(op, {kSecondMoment, kFirstMoment});
}

UPDATER_OP_IMPL(adabelief_updater, 3) {
  return updateLikeAdam(block, formula::adaBeliefUpdate, kAdaBelief);
}

DESCRIBE_OP(adabelief_updater) {
  op.summary("AdaBelief's update: Adam's, with s the second moment of gradient - m.");
  describeLikeAdam(op, {{"s", "new_s"}, kFirstMoment}, kAdaBelief);
}

UPDATER_OP_IMPL(ams_grad_updater, 4) {
  return updateLikeAdam(block, formula::amsGradUpdate);
}

DESCRIBE_OP(ams_grad_updater) {
  op.summary("AMSGrad's update: Adam's, scaled by h, the largest second moment so far.");
  describeLikeAdam(op, {kSecondMoment, kFirstMoment, {"h", "new_h"}});
}

UPDATER_OP_IMPL(ada_max_updater, 3) {
  const UpdaterCall call(block, formula::adaMaxUpdate, kAdam);
  const auto [lr, beta1, beta2, epsilon] = call.hyperparameters();
  return call.run({usableStep(lr / biasCorrection(block, beta1), lr, epsilon), beta1, beta2});
}

DESCRIBE_OP(ada_max_updater) {
  op.summary("AdaMax's update: Adam's, scaled by u, a decaying maximum of |gradient|.");
  describeLikeAdam(op, {{"u", "new_u"}, kFirstMoment});
}

UPDATER_OP_IMPL(nadam_updater, 3) {
  const UpdaterCall call(block, formula::nadamUpdate, kAdam);
  const auto [lr, beta1, beta2, epsilon] = call.hyperparameters();
  return call.run({lr / biasCorrection(block, beta1), beta1, beta2, epsilon});
}

DESCRIBE_OP(nadam_updater) {
  op.summary("Nadam's update: Adam's with Nesterov's momentum, and no bias correction of v.");
  describeLikeAdam(op, {kSecondMoment, kFirstMoment});
}

}  // namespace sd::ops
