#include "kernels/layers/softmax.h"

#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {
namespace {

/// Under the default axis, a scalar counts as a vector of one element.
AxisSet softmaxAxes(const Context& block) {
  const LongType axis = block.intArg(0, -1);
  const int rank = block.input(0).rankOf();
  if (rank == 0 && axis == -1) return {};

  return block.boolArg(0, false) ? AxisSet::all(normalizeAxis(axis, rank)).complement(rank)
                                 : AxisSet::of({axis}, rank);
}

void describeSoftmaxAxes(OpDescription& op) {
  op.intArg("axis", -1).boolArg("with_later_axes", false).about("they and the axis count as one");
}

}  // namespace

CONFIGURABLE_OP_IMPL(softmax, 1, 1, true, 0, 0) {
  kernels::softmax(block.input(0), softmaxAxes(block), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(softmax) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(softmax) {
  op.summary("exp(x) / sum(exp(x)) along the axis, without overflow.");
  describeSoftmaxAxes(op.input("x").output("y"));
  op.gradient("softmax_bp").onnx("Softmax").tensorflow("Softmax");
}

CONFIGURABLE_OP_IMPL(softmax_bp, 2, 1, true, 0, 0) {
  requireShapeLike("grad", block.input(1), "x", block.input(0));
  kernels::softmaxGradient(block.input(0), block.input(1), softmaxAxes(block), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(softmax_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(softmax_bp) {
  op.summary("The gradient of softmax.");
  describeSoftmaxAxes(op.input("x").input("grad").output("grad_x"));
}

CONFIGURABLE_OP_IMPL(log_softmax, 1, 1, true, 0, 0) {
  kernels::logSoftmax(block.input(0), softmaxAxes(block), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(log_softmax) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(log_softmax) {
  op.summary("x - log(sum(exp(x))) along the axis, without overflow or underflow.");
  describeSoftmaxAxes(op.input("x").output("y"));
  op.gradient("log_softmax_bp").onnx("LogSoftmax").tensorflow("LogSoftmax");
}

CONFIGURABLE_OP_IMPL(log_softmax_bp, 2, 1, true, 0, 0) {
  requireShapeLike("grad", block.input(1), "x", block.input(0));
  kernels::logSoftmaxGradient(block.input(0), block.input(1), softmaxAxes(block), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(log_softmax_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(log_softmax_bp) {
  op.summary("The gradient of log_softmax.");
  describeSoftmaxAxes(op.input("x").input("grad").output("grad_x"));
}

}  // namespace sd::ops
