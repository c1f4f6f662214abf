// Entropies of probabilities, in which a 0 adds nothing.
#include "ops/reduce/reduction.h"

namespace sd::ops {

CUSTOM_OP_IMPL(entropy, -1, 1, false, 0, 0) {
  requireFloatOutput(block);
  return runReduction(block, statistic::entropy);
}

DECLARE_SHAPE_FN(entropy) {
  return reductionShape(block);
}

DECLARE_TYPES(entropy) {
  allowFloatOutput(getOpDescriptor());
}

DESCRIBE_OP(entropy) {
  describeReduction(op, "The sum of -x ln x over the axes.");
  op.gradient("entropy_bp");
}

STATISTIC_GRADIENT_OP_IMPL(entropy_bp, entropy) {
  const ReductionGradient r(block);
  return r.write(formula::entropyGradient, {r.x, r.g});
}

STATISTIC_OP_IMPL(log_entropy, allowFloatOutput, statistic::logEntropy) {
  describeReduction(op, "The logarithm of the entropy over the axes.");
  op.gradient("log_entropy_bp");
}

STATISTIC_GRADIENT_OP_IMPL(log_entropy_bp, log_entropy) {
  const ReductionGradient r(block);
  const NDArray factor = r.perSlice(formula::quotient, {r.g, r.measured(statistic::entropy)});
  return r.write(formula::entropyGradient, {r.x, factor});
}

STATISTIC_OP_IMPL(shannon_entropy, allowFloatOutput, statistic::shannonEntropy) {
  describeReduction(op, "The sum of -x log2 x over the axes.");
  op.gradient("shannon_entropy_bp");
}

STATISTIC_GRADIENT_OP_IMPL(shannon_entropy_bp, shannon_entropy) {
  const ReductionGradient r(block);
  return r.write(formula::entropyGradient, {r.x, r.perSlice(formula::natsToBits, {r.g})});
}

}  // namespace sd::ops
