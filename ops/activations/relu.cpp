// The rectifier, and its variants with one float argument.
#include <cmath>

#include "formulas/activations.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

constexpr MapArg kCutoff[] = {{.name = "cutoff", .defaultValue = 0, .isRounded = true}};
constexpr MapArg kTheta[] = {{.name = "theta", .defaultValue = 0, .isRounded = true}};
constexpr MapArg kUnroundedTheta[] = {{"theta", 0}};
constexpr MapArg kLeak[] = {{"alpha", 0.01}};

/// libnd4j rounds it to float32 whatever the data.
NDArray leakFor(const NDArray& x, double alpha) {
  return NDArray::scalar(static_cast<float>(alpha), x.dataType());
}

void leakyRelu(const NDArray& x, const NDArray& y, kernels::Constants args) {
  kernels::map(formula::leakyRelu, {x, leakFor(x, args[0])}, {y});
}

void leakyReluGradient(const NDArray& x, const NDArray& grad, const NDArray& gradX,
                       kernels::Constants args) {
  kernels::map(formula::leakyReluGradient, {x, grad, leakFor(x, args[0])}, {gradX});
}

void thresholdedReluGradient(const NDArray& x, const NDArray& grad, const NDArray& gradX,
                             kernels::Constants args) {
  // libnd4j compares float32 data with the unrounded theta, which is as if it were rounded down.
  double theta = roundedTo(x.dataType(), args[0]);
  if (x.dataType() == FLOAT32 && theta > args[0]) {
    theta = std::nextafter(static_cast<float>(theta), -HUGE_VALF);
  }
  kernels::map(formula::thresholdGradient, {x, grad}, {gradX}, {theta});
}

}  // namespace

MAP_WITH_ARGS_OP_IMPL(relu, allowArithmeticTypes, formula::relu, 1, kCutoff) {
  describeMap(op, "max(x, cutoff); NaN passes through.", kCutoff);
  op.gradient("relu_bp").onnx("Relu").tensorflow("Relu");
}

MAP_WITH_ARGS_GRADIENT_OP_IMPL(relu_bp, relu, formula::thresholdGradient, 0, kCutoff);

DECLARE_SYN(ReluGrad, relu_bp);

MAP_WITH_ARGS_OP_IMPL(relu6, allowNumberTypes, formula::relu6, 1, kCutoff) {
  describeMap(op, "x limited to [cutoff, 6]; NaN passes through.", kCutoff);
  op.gradient("relu6_bp").tensorflow("Relu6");
}

MAP_WITH_ARGS_GRADIENT_OP_IMPL(relu6_bp, relu6, formula::relu6Gradient, 0, kCutoff);

MAP_WITH_ARGS_OP_IMPL(lrelu, allowFloats, leakyRelu, -2, kLeak) {
  describeMap(op, "The leaky rectifier: alpha * x where x is negative, else x.", kLeak);
  op.formula([](const Context& block) {
    const NDArray leak = leakFor(block.input(0), block.floatArg(0, kLeak[0].defaultValue));
    return formulaCall(formula::leakyRelu, {leak.e<double>(0)});
  });
  op.gradient("lrelu_bp").onnx("LeakyRelu").tensorflow("LeakyRelu");
}

MAP_WITH_ARGS_GRADIENT_OP_IMPL(lrelu_bp, lrelu, leakyReluGradient, -2, kLeak);

MAP_WITH_ARGS_OP_IMPL(thresholdedrelu, allowFloats, formula::thresholdedRelu, 0, kTheta) {
  describeMap(op, "x where it exceeds theta, else 0.", kTheta);
  op.gradient("thresholdedrelu_bp");
}

MAP_WITH_ARGS_GRADIENT_OP_IMPL(thresholdedrelu_bp, thresholdedrelu, thresholdedReluGradient, 0,
                               kUnroundedTheta);

}  // namespace sd::ops
