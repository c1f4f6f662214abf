#include "ops/loss/weighted_loss_ops.h"

namespace sd::ops {
namespace {

void describeLossCall(OpDescription& op, const LossTraits& traits) {
  op.input("predictions").input("weights").input("labels").intArg("reduction");
  if (traits.floatArg != nullptr) op.floatArg(traits.floatArg);
  if (traits.intArg != nullptr) op.intArg(traits.intArg);
  if (traits.optionalFlag != nullptr) op.intArg(traits.optionalFlag, 0);
}

}  // namespace

void declareLossTypes(OpDescriptor* op, const LossTraits& traits) {
  op->setAllowedInputTypes({ALL_FLOATS})->setAllowedOutputTypes({ALL_FLOATS});
  if (traits.takesIntegerLabels) op->setAllowedInputTypes(2, {ALL_NUMBERS});
}

void describeLoss(OpDescription& op, const LossTraits& traits, const char* gradient) {
  describeLossCall(op, traits);
  op.summary(traits.summary).output("loss").gradient(gradient);
}

void describeLossGradient(OpDescription& op, const LossTraits& traits, bool takesGrad) {
  describeLossCall(op, traits);
  op.output("grad_predictions").output("grad_weights").output("grad_labels");
  if (takesGrad) {
    op.summary("The gradients of the loss of this name, for an incoming gradient.").input("grad");
  } else {
    op.summary("The gradients of the loss of this name, summed if it has no reduction.");
  }
}

}  // namespace sd::ops
