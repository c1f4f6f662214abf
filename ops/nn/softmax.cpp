#include "kernels/layers/softmax.h"

#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {
namespace {

/// Under the default axis, a scalar counts as a vector of one element.
AxisSet softmaxAxis(const Context& block) {
  const LongType axis = block.intArg(0, -1);
  const int rank = block.input(0).rankOf();
  return rank == 0 && axis == -1 ? AxisSet() : AxisSet::of({axis}, rank);
}

}  // namespace

CONFIGURABLE_OP_IMPL(softmax, 1, 1, true, 0, 0) {
  kernels::softmax(block.input(0), softmaxAxis(block), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(softmax) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(softmax) {
  op.summary("exp(x) / sum(exp(x)) along the axis, without overflow.");
  op.input("x").output("y").intArg("axis", -1);
  op.gradient("softmax_bp").onnx("Softmax").tensorflow("Softmax");
}

CONFIGURABLE_OP_IMPL(softmax_bp, 2, 1, true, 0, 0) {
  requireShapeLike("grad", block.input(1), "x", block.input(0));
  kernels::softmaxGradient(block.input(0), block.input(1), softmaxAxis(block), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(softmax_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(softmax_bp) {
  op.summary("The gradient of softmax.");
  op.input("x").input("grad").output("grad_x").intArg("axis", -1);
}

CONFIGURABLE_OP_IMPL(log_softmax, 1, 1, true, 0, 0) {
  kernels::logSoftmax(block.input(0), softmaxAxis(block), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(log_softmax) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(log_softmax) {
  op.summary("x - log(sum(exp(x))) along the axis, without overflow or underflow.");
  op.input("x").output("y").intArg("axis", -1);
  op.gradient("log_softmax_bp").onnx("LogSoftmax").tensorflow("LogSoftmax");
}

CONFIGURABLE_OP_IMPL(log_softmax_bp, 2, 1, true, 0, 0) {
  requireShapeLike("grad", block.input(1), "x", block.input(0));
  kernels::logSoftmaxGradient(block.input(0), block.input(1), softmaxAxis(block), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(log_softmax_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(log_softmax_bp) {
  op.summary("The gradient of log_softmax.");
  op.input("x").input("grad").output("grad_x").intArg("axis", -1);
}

}  // namespace sd::ops
