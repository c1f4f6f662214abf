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

CUSTOM_OP_IMPL(entropy_bp, -1, 1, false, 0, 0) {
  const ReductionGradient r(block);
  return r.write(formula::entropyGradient, {r.x, r.g});
}

DECLARE_SHAPE_FN(entropy_bp) {
  return reductionGradientShape(block);
}

DECLARE_TYPES(entropy_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(entropy_bp) {
  describeReductionGradient(op, "The gradient of entropy.");
}

CUSTOM_OP_IMPL(log_entropy, -1, 1, false, 0, 0) {
  return runReduction(block, statistic::logEntropy);
}

DECLARE_SHAPE_FN(log_entropy) {
  return reductionShape(block);
}

DECLARE_TYPES(log_entropy) {
  allowFloatOutput(getOpDescriptor());
}

DESCRIBE_OP(log_entropy) {
  describeReduction(op, "The logarithm of the entropy over the axes.");
  op.gradient("log_entropy_bp");
}

CUSTOM_OP_IMPL(log_entropy_bp, -1, 1, false, 0, 0) {
  const ReductionGradient r(block);
  const NDArray factor = r.perSlice(formula::quotient, {r.g, r.measured(statistic::entropy)});
  return r.write(formula::entropyGradient, {r.x, factor});
}

DECLARE_SHAPE_FN(log_entropy_bp) {
  return reductionGradientShape(block);
}

DECLARE_TYPES(log_entropy_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(log_entropy_bp) {
  describeReductionGradient(op, "The gradient of log_entropy.");
}

CUSTOM_OP_IMPL(shannon_entropy, -1, 1, false, 0, 0) {
  return runReduction(block, statistic::shannonEntropy);
}

DECLARE_SHAPE_FN(shannon_entropy) {
  return reductionShape(block);
}

DECLARE_TYPES(shannon_entropy) {
  allowFloatOutput(getOpDescriptor());
}

DESCRIBE_OP(shannon_entropy) {
  describeReduction(op, "The sum of -x log2 x over the axes.");
  op.gradient("shannon_entropy_bp");
}

CUSTOM_OP_IMPL(shannon_entropy_bp, -1, 1, false, 0, 0) {
  const ReductionGradient r(block);
  return r.write(formula::entropyGradient, {r.x, r.perSlice(formula::natsToBits, {r.g})});
}

DECLARE_SHAPE_FN(shannon_entropy_bp) {
  return reductionGradientShape(block);
}

DECLARE_TYPES(shannon_entropy_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(shannon_entropy_bp) {
  describeReductionGradient(op, "The gradient of shannon_entropy.");
}

}  // namespace sd::ops
