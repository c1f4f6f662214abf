// Makes the three ops of a weighted loss. LOSS is a WeightedLoss that is built from a Context and
// has a LossTraits called kTraits.
#pragma once

#include "ops/loss/weighted_loss.h"

namespace sd::ops {

struct LossTraits {
  const char* summary;

  // The names of its own arguments. The last two are integers, which follow the reduction.
  const char* floatArg = nullptr;
  const char* intArg = nullptr;
  const char* optionalFlag = nullptr;

  bool takesIntegerLabels = false;
  bool allowsInplace = false;

  constexpr int floatArgs() const { return floatArg != nullptr ? 1 : 0; }
  constexpr int intArgs() const { return intArg != nullptr ? 2 : 1; }
};

void declareLossTypes(OpDescriptor* op, const LossTraits& traits);
void describeLoss(OpDescription& op, const LossTraits& traits, const char* gradient);
void describeLossGradient(OpDescription& op, const LossTraits& traits, bool takesGrad);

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
