#include "formulas/losses.h"
#include "kernels/elementwise/map.h"
#include "kernels/reducing/reduce.h"
#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {
namespace {

/// Checks the call, and gives pos_weight as a scalar or a vector.
NDArray positiveWeightOf(const Context& block) {
  const NDArray& targets = block.input(0);
  const NDArray& weight = block.input(2);
  requireArrayLike("logits", block.input(1), "targets", targets);
  requireTypeLike("pos_weight", weight, "targets", targets);
  if (weight.lengthOf() == 1) return weight.view(Shape::scalar(weight.dataType()));

  require(targets.rankOf() > 0 && weight.lengthOf() == targets.sizeAt(-1),
          "pos_weight must be one number or as long as the last axis of shape {}, got shape {}",
          targets.dims(), weight.dims());
  return views::reshape(weight, {weight.lengthOf()});
}

}  // namespace

OP_IMPL(weighted_cross_entropy_with_logits, 3, 1, true) {
  kernels::map(formula::weightedCrossEntropy,
               {block.input(0), block.input(1), positiveWeightOf(block)}, {block.output(0)});
  return Status::OK;
}

DECLARE_TYPES(weighted_cross_entropy_with_logits) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(weighted_cross_entropy_with_logits) {
  op.summary("The binary cross-entropy of logits, with the positive class weighted by pos_weight.");
  op.input("targets").input("logits").input("pos_weight").output("loss");
  op.gradient("weighted_cross_entropy_with_logits_bp");
}

CONFIGURABLE_OP_IMPL(weighted_cross_entropy_with_logits_bp, 4, 3, false, 0, 0) {
  const NDArray& targets = block.input(0);
  const NDArray weight = positiveWeightOf(block);
  requireShapeLike("grad", block.input(3), "targets", targets);

  const NDArray terms =
      NDArray::uninitialized(targets.shape().dense(computeType(weight.dataType())));
  kernels::map(formula::weightedCrossEntropyGradient,
               {targets, block.input(1), weight, block.input(3)},
               {block.output(0), block.output(1), terms});
  kernels::reduce(kernels::Fold::Sum, terms, kernels::stretchedAxes(weight.dims(), terms.dims()),
                  block.output(2));
  return Status::OK;
}

DECLARE_TYPES(weighted_cross_entropy_with_logits_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(weighted_cross_entropy_with_logits_bp) {
  op.summary("The gradients of weighted_cross_entropy_with_logits.");
  op.input("targets").input("logits").input("pos_weight").input("grad");
  op.output("grad_targets").output("grad_logits").output("grad_pos_weight");
}

}  // namespace sd::ops
