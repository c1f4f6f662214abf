// Activations, and softmax with its kin.
#include "engine/onnx/lowering.h"

namespace sd::engine {
namespace {

/// `op` of input 0, with the attribute alpha as its argument.
ValueId callWithAlpha(Lowering& node, std::string_view op, double fallback) {
  return node.call(op, {node.input(0)}, {.floats = {node.floatAttribute("alpha", fallback)}});
}

ValueId callGelu(Lowering& node) {
  const LongType approximation = node.choice("approximate", "none", {"none", "tanh"});
  return node.call("gelu", {node.input(0)}, {.ints = {approximation}});
}

/// Before opset 13 a slice spans the axis and all later ones.
struct SoftmaxAxes {
  explicit SoftmaxAxes(const Lowering& node)
      : first(node.intAttribute("axis", node.version() < 13 ? 1 : -1)),
        includesLater(node.version() < 13 && first != -1) {}

  LongType first;
  bool includesLater;
};

void normaliseWith(Lowering& node, std::string_view op) {
  const SoftmaxAxes axes(node);
  node.give(node.call(op, {node.input(0)}, {.ints = {axes.first}, .bools = {axes.includesLater}}));
}

}  // namespace

ONNX_OPERATOR_IS(Sigmoid, 7, "sigmoid");
ONNX_OPERATOR_IS(Softplus, 7, "softplus");
ONNX_OPERATOR_IS(Softsign, 7, "softsign");
ONNX_OPERATOR_IS(HardSwish, 14, "hardswish");
ONNX_OPERATOR_IS(Mish, 18, "mish");
ONNX_OPERATOR_IS(PRelu, 7, "parametric_relu");

ONNX_OPERATOR(Relu, 7) {
  node.give(node.call("relu", {node.input(0)}, {.floats = {0}}));
}

ONNX_OPERATOR(LeakyRelu, 7) {
  node.give(callWithAlpha(node, "lrelu", 0.01));
}

ONNX_OPERATOR(ThresholdedRelu, 10) {
  node.give(callWithAlpha(node, "thresholdedrelu", 1));
}

ONNX_OPERATOR(Elu, 7) {
  node.give(callWithAlpha(node, "elu", 1));
}

ONNX_OPERATOR(Celu, 12) {
  node.give(callWithAlpha(node, "celu", 1));
}

ONNX_OPERATOR(Selu, 7) {
  const ValueId gamma = node.scalar(node.floatAttribute("gamma", 1.05070102214813232421875));
  node.give(node.call("multiply", {callWithAlpha(node, "elu", 1.67326319217681884765625), gamma}));
}

ONNX_OPERATOR(HardSigmoid, 7) {
  const double alpha = node.floatAttribute("alpha", 0.2F);
  const double beta = node.floatAttribute("beta", 0.5);
  const ValueId line = node.call("affine", {node.input(0)}, {.floats = {alpha, beta}});
  node.give(node.call("clipbyvalue", {line}, {.floats = {0, 1}}));
}

ONNX_OPERATOR(Shrink, 9) {
  const ValueId x = node.input(0);
  const auto likeX = [&](double value) { return node.call("cast_like", {node.scalar(value), x}); };
  const double threshold = node.floatAttribute("lambd", 0.5);
  const ValueId bias = node.scalar(node.floatAttribute("bias", 0));

  const ValueId isHigh = node.call("greater", {x, likeX(threshold)});
  const ValueId rest = node.call("if_else", {isHigh, node.call("subtract", {x, bias}), likeX(0)});
  const ValueId isLow = node.call("less", {x, likeX(-threshold)});
  node.give(node.call("if_else", {isLow, node.call("add", {x, bias}), rest}));
}

ONNX_OPERATOR(Gelu, 20) {
  node.give(callGelu(node));
}

ONNX_OPERATOR(GeGLU, 29) {
  node.give(node.call("multiply", {callGelu(node), node.input(1)}));
}

ONNX_OPERATOR(Swish, 24) {
  node.give(callWithAlpha(node, "swish", 1));
}

ONNX_OPERATOR(SwiGLU, 28) {
  node.give(node.call("multiply", {callWithAlpha(node, "swish", 1), node.input(1)}));
}

ONNX_OPERATOR(Softmax, 7) {
  normaliseWith(node, "softmax");
}

ONNX_OPERATOR(LogSoftmax, 7) {
  normaliseWith(node, "log_softmax");
}

ONNX_OPERATOR(Hardmax, 7) {
  const ValueId x = node.input(0);
  const SoftmaxAxes axes(node);
  if (!axes.includesLater) return node.give(node.call("ismax", {x}, {.ints = {axes.first}}));

  const ValueId rows = node.call("flatten_2d", {x}, {.ints = {axes.first}});
  node.give(node.call("reshapeas", {node.call("ismax", {rows}, {.ints = {1}}), x}));
}

}  // namespace sd::engine
