// Makes the three ops of a weighted loss. LOSS is a WeightedLoss that is built from a Context and
// has a LossTraits called kTraits.
#pragma once

#include "ops/loss/weighted_loss.h"

namespace sd::ops {

struct LossTraits {
  const char* summary;
  const char* lossShape = "[], or with reduction 0 that of predictions";

  // The names of its own arguments. The last two are integers, which follow the reduction.
  const char* floatArg = nullptr;
  const char* intArg = nullptr;
  const char* optionalFlag = nullptr;
  const char* argMeaning = nullptr;

  bool takesIntegerLabels = false;
  bool allowsInplace = false;

  constexpr int floatArgs() const { return floatArg != nullptr ? 1 : 0; }
  constexpr int intArgs() const { return intArg != nullptr ? 2 : 1; }
};

inline void describeLossCall(OpDescription& op, const LossTraits& traits) {
  op.input("predictions").input("weights").about("one number, or one for each term, broadcast");
  op.input("labels").shaped("like predictions").intArg("reduction");
  op.about("0: none, 1: the sum, 2: the mean by weight, 3: the mean over weights that are not 0");
  if (traits.floatArg != nullptr) op.floatArg(traits.floatArg).about(traits.argMeaning);
  if (traits.intArg != nullptr) op.intArg(traits.intArg);
  if (traits.optionalFlag != nullptr) op.intArg(traits.optionalFlag, 0).about(traits.argMeaning);
}

inline void declareLossTypes(OpDescriptor* op, const LossTraits& traits) {
  op->setAllowedInputTypes({ALL_FLOATS})->setAllowedOutputTypes({ALL_FLOATS});
  if (traits.takesIntegerLabels) op->setAllowedInputTypes(2, {ALL_NUMBERS});
}

inline void describeLoss(OpDescription& op, const LossTraits& traits, const char* gradient) {
  describeLossCall(op, traits);
  op.summary(traits.summary).output("loss").shaped(traits.lossShape).gradient(gradient);
}

inline void describeLossGradient(OpDescription& op, const LossTraits& traits, bool takesGrad) {
  describeLossCall(op, traits);
  op.output("grad_predictions").output("grad_weights").output("grad_labels");
  op.typed("like predictions");
  if (takesGrad) {
    op.summary("The gradients of the loss of this name, for an incoming gradient.").input("grad");
  } else {
    op.summary("The gradients of the loss of this name, summed if it has no reduction.");
  }
}

}  // namespace sd::ops

#define NDOPS_LOSS_OP(NAME, LOSS, INPUTS, OUTPUTS, INPLACE, RUN, SHAPES, DESCRIBE) \
  CUSTOM_OP_IMPL(NAME, INPUTS, OUTPUTS, INPLACE, LOSS::kTraits.floatArgs(),        \
                 LOSS::kTraits.intArgs()) {                                        \
    return LOSS(block).RUN;                                                        \
  }                                                                                \
  DECLARE_SHAPE_FN(NAME) {                                                         \
    return LOSS(block).SHAPES;                                                     \
  }                                                                                \
  DECLARE_TYPES(NAME) {                                                            \
    declareLossTypes(getOpDescriptor(), LOSS::kTraits);                            \
  }                                                                                \
  DESCRIBE_OP(NAME) {                                                              \
    DESCRIBE;                                                                      \
  }                                                                                \
  static_assert(true)

/// The loss itself, whose gradient is NAME_bp.
#define LOSS_OP_IMPL(NAME, LOSS)                                                        \
  NDOPS_LOSS_OP(NAME, LOSS, 3, 1, LOSS::kTraits.allowsInplace, evaluate(), lossShape(), \
                describeLoss(op, LOSS::kTraits, #NAME "_bp"))

/// The gradients of the summed loss.
#define LOSS_GRAD_OP_IMPL(NAME, LOSS)                                                     \
  NDOPS_LOSS_OP(NAME, LOSS, 3, 3, false, differentiate(nullptr), gradientShapes(nullptr), \
                describeLossGradient(op, LOSS::kTraits, false))

/// The gradients for an incoming one.
#define LOSS_BP_OP_IMPL(NAME, LOSS)                                      \
  NDOPS_LOSS_OP(NAME, LOSS, 4, 3, false, differentiate(&block.input(3)), \
                gradientShapes(&block.input(3)), describeLossGradient(op, LOSS::kTraits, true))
