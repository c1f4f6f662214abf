// The operators from levels to levels that ONNX Runtime's quantiser writes. Each is a float op
// between dequantising and quantising, which the passes then fuse.
#include "engine/onnx/operators/windows.h"

namespace sd::engine {
namespace {

/// Of the input `first`, which its scale and perhaps its zero point follow.
ValueId floatsAt(Lowering& node, int first, LongType axis = 0) {
  return node.call("dequantize_linear",
                   {node.input(first), node.input(first + 1), node.optionalInput(first + 2)},
                   {.ints = {axis}});
}

/// The input `scale` is the result's, and is followed by its zero point. Without one, the levels
/// have the dtype of input 0.
void giveLevels(Lowering& node, ValueId floats, int scale) {
  const ValueId zeroPoint = node.has(scale + 1)
                                ? node.input(scale + 1)
                                : node.call("cast_like", {node.integer(0), node.input(0)});
  node.give(node.call("quantize_linear", {floats, node.input(scale), zeroPoint}));
}

void lowerUnary(Lowering& node, std::string_view op, Arguments arguments = {}) {
  giveLevels(node, node.call(op, {floatsAt(node, 0)}, std::move(arguments)), 3);
}

void lowerBinary(Lowering& node, std::string_view op) {
  giveLevels(node, node.call(op, {floatsAt(node, 0), floatsAt(node, 3)}), 6);
}

/// Channels come last only in files that ONNX Runtime has optimised, for images of two axes.
void lowerAveragePool(Lowering& node, Arguments arguments) {
  if (!node.flag("channels_last")) return lowerUnary(node, "average_pool", std::move(arguments));

  const ValueId x = node.call("permute", {floatsAt(node, 0)}, {.ints = {0, 3, 1, 2}});
  const ValueId means = node.call("average_pool", {x}, std::move(arguments));
  giveLevels(node, node.call("permute", {means}, {.ints = {0, 2, 3, 1}}), 3);
}

}  // namespace

MICROSOFT_OPERATOR(QLinearAdd) {
  lowerBinary(node, "add");
}

MICROSOFT_OPERATOR(QLinearMul) {
  lowerBinary(node, "multiply");
}

MICROSOFT_OPERATOR(QLinearSigmoid) {
  lowerUnary(node, "sigmoid");
}

MICROSOFT_OPERATOR(QLinearLeakyRelu) {
  lowerUnary(node, "lrelu", {.floats = {node.floatAttribute("alpha", 0.01)}});
}

/// Before opset 13, the axes that follow `axis` count with it.
MICROSOFT_OPERATOR(QLinearSoftmax) {
  const LongType axis = node.intAttribute("axis", -1);
  lowerUnary(node, "softmax",
             {.ints = {axis}, .bools = {node.intAttribute("opset") < 13 && axis != -1}});
}

MICROSOFT_OPERATOR(QLinearGlobalAveragePool) {
  lowerAveragePool(node, {});
}

MICROSOFT_OPERATOR(QLinearAveragePool) {
  lowerAveragePool(node, {.ints = withPoolWindow(node, {autoPadOf(node)}),
                          .bools = {node.flag("ceil_mode"), node.flag("count_include_pad")}});
}

MICROSOFT_OPERATOR(QLinearConcat) {
  Ids pieces;
  for (int first = 2; first < node.inputCount(); first += 3)
    pieces.push_back(floatsAt(node, first));

  const ValueId joined = node.call("concatenate", pieces, {.ints = {node.intAttribute("axis")}});
  node.give(node.call("quantize_linear", {joined, node.input(0), node.input(1)}));
}

MICROSOFT_OPERATOR(QLinearWhere) {
  const ValueId y = node.call("if_else", {node.input(0), floatsAt(node, 1), floatsAt(node, 4)});
  node.give(node.call("quantize_linear", {y, node.input(7), node.input(8)}));
}

/// C is added to the integer sums, so alpha and both scales apply to it too.
MICROSOFT_OPERATOR(QGemm) {
  const bool transposesB = node.flag("transB");
  ValueId aScale = node.input(1);
  if (const double alpha = node.floatAttribute("alpha", 1); alpha != 1) {
    aScale = node.call("multiply", {aScale, node.scalar(alpha)});
  }

  ValueId a = node.input(0);
  if (node.flag("transA")) a = node.call("permute", {a}, {.ints = {1, 0}});
  a = node.call("dequantize_linear", {a, aScale, node.optionalInput(2)});

  ValueId bias = kAbsent;
  if (node.has(6)) {
    const ValueId scale = node.call("multiply", {aScale, node.input(4)});
    bias = node.call("multiply", {node.call("cast_like", {node.input(6), scale}), scale});
  }

  const ValueId y = node.call("linear_layer", {a, floatsAt(node, 3, transposesB ? 0 : 1), bias},
                              {.bools = {transposesB}});
  if (!node.has(7)) return node.give(y);
  giveLevels(node, y, 7);
}

}  // namespace sd::engine
