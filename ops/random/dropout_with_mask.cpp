#include <optional>

#include "formulas/comparisons.h"
#include "formulas/distributions.h"
#include "kernels/random/distributions.h"
#include "kernels/random/draws.h"
#include "ops/common/checks.h"
#include "ops/random/sampling.h"

namespace sd::ops {
namespace {

/// 1 unless the call is training.
double keptShare(const Context& block) {
  const NDArray& rate = block.input(1);
  const NDArray& training = block.input(2);
  require(rate.lengthOf() == 1 && training.lengthOf() == 1,
          "rate and training must be scalars, got shapes {} and {}", rate.dims(), training.dims());
  if (!training.e<bool>(0)) return 1;

  const auto dropped = rate.e<double>(0);
  require(dropped >= 0 && dropped < 1, "rate must be in [0, 1), got {}", dropped);
  return 1 - dropped;
}

/// A dropped element gives 0 even if it is not finite.
void applyMask(const NDArray& values, const NDArray& mask, double share, const NDArray& out) {
  // As a draw, a kept element's flag must lie below the threshold.
  const NDArray isDropped = kernels::mapped(formula::equal, {mask, kernels::Literal(0)});
  kernels::map(formula::dropoutDraw, {isDropped, values}, {out}, {1, share}, values.dataType());
}

std::optional<NDArray> viewIfAllIsKept(const Context& block, int output) {
  if (output > 0 || keptShare(block) < 1) return std::nullopt;
  return block.input(0).view();
}

void allowMaskedDropout(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_FLOATS})->setAllowedInputTypes(2, BOOL);
  op->setAllowedOutputTypes(0, {ALL_FLOATS})->setAliasSafe(false);
}

OpDescription& describeMaskedDropout(OpDescription& op, const char* summary) {
  op.summary(summary).input("x").input("rate").about("the probability of dropping an element");
  return op.input("training").about("if false, everything is kept");
}

}  // namespace

CUSTOM_OP_IMPL(dropout_with_mask, 3, 2, false, 0, -2) {
  const double share = keptShare(block);
  const NDArray& x = block.input(0);
  const NDArray& mask = block.output(1);
  if (x.isEmpty()) return Status::OK;

  const NDArray draws = NDArray::uninitialized(Shape(FLOAT32, x.dims()));
  kernels::fillUniform(takeRepeatableDraws(block, 0, x.lengthOf()), 0, 1, draws);
  kernels::map(formula::less, {draws, kernels::Literal(kernels::keepThreshold(share))}, {mask});
  applyMask(x, mask, share, block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(dropout_with_mask) {
  const Shape& x = block.input(0).shape();
  return block.outputShapes(x, x.dense(BOOL));
}

DECLARE_TYPES(dropout_with_mask) {
  allowMaskedDropout(getOpDescriptor());
  getOpDescriptor()->setAllowedOutputTypes(1, BOOL);
}

DESCRIBE_OP(dropout_with_mask) {
  describeMaskedDropout(op, "Dropout that an input turns on, and which elements it kept.");
  op.output("y").shaped("like x").output("mask").shaped("like x").typed("bool");
  describeSeed(op);
  op.viewOf(viewIfAllIsKept).gradient("dropout_with_mask_bp").onnx("Dropout");
}

CUSTOM_OP_IMPL(dropout_with_mask_bp, 5, 1, false, 0, -2) {
  const double share = keptShare(block);
  if (!block.output(0).isEmpty()) applyMask(block.input(4), block.input(3), share, block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(dropout_with_mask_bp) {
  const NDArray& x = block.input(0);
  requireShapeLike("mask", block.input(3), "x", x);
  requireShapeLike("grad", block.input(4), "x", x);
  return block.outputShapes(x.shape());
}

DECLARE_TYPES(dropout_with_mask_bp) {
  allowMaskedDropout(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(3, BOOL);
}

DESCRIBE_OP(dropout_with_mask_bp) {
  describeMaskedDropout(op, "The gradient of dropout_with_mask.");
  op.input("mask").input("grad").output("grad_x").intArg("seed", 0).about("ignored");
}

}  // namespace sd::ops
