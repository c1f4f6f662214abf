#include "formulas/activations.h"
#include "kernels/elementwise/map.h"
#include "kernels/elementwise/unary.h"
#include "ndops/op.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {
namespace {

constexpr double kDefaultLeak = 0.01;

/// libnd4j rounds it to float32 whatever the data.
NDArray leakOf(const Context& block) {
  const auto alpha = static_cast<float>(block.floatArg(0, kDefaultLeak));
  return NDArray::scalar(alpha, block.input(0).dataType());
}

}  // namespace

CONFIGURABLE_OP_IMPL(lrelu, 1, 1, true, -2, 0) {
  kernels::map(formula::leakyRelu, {block.input(0), leakOf(block)}, {block.output(0)});
  return Status::OK;
}

DECLARE_TYPES(lrelu) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(lrelu) {
  op.summary("The leaky rectifier: alpha * x where x is negative, else x.");
  op.input("x").output("y").floatArg("alpha", kDefaultLeak);
  op.gradient("lrelu_bp").onnx("LeakyRelu").tensorflow("LeakyRelu");
}

CONFIGURABLE_OP_IMPL(lrelu_bp, 2, 1, true, -2, 0) {
  const NDArray& x = block.input(0);
  const NDArray g = kernels::gradientFor(x, block.input(1));
  kernels::map(formula::leakyReluGradient, {x, g, leakOf(block)}, {block.output(0)});
  return Status::OK;
}

DECLARE_TYPES(lrelu_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(lrelu_bp) {
  op.summary("The gradient of lrelu.");
  op.input("x").input("grad").output("grad_x").floatArg("alpha", kDefaultLeak);
}

}  // namespace sd::ops
