// Arithmetic, and the functions of one number.
#include "engine/onnx/lowering.h"

namespace sd::engine {
namespace {

/// The binary `op` of all the inputs, from left to right.
ValueId foldInputs(Lowering& node, std::string_view op) {
  ValueId total = node.input(0);
  for (int k = 1; k < node.inputCount(); ++k) total = node.call(op, {total, node.input(k)});
  return total;
}

/// An attribute before opset 11, and then an input.
ValueId clipBound(Lowering& node, std::string_view name, int input) {
  if (node.version() >= 11) return node.optionalInput(input);
  return node.hasAttribute(name) ? node.scalar(node.floatAttribute(name)) : kAbsent;
}

}  // namespace

ONNX_OPERATOR_IS(Add, 7, "add");
ONNX_OPERATOR_IS(Sub, 7, "subtract");
ONNX_OPERATOR_IS(Mul, 7, "multiply");
ONNX_OPERATOR_IS(Div, 7, "divide");
ONNX_OPERATOR_IS(Pow, 7, "raise_to");

ONNX_OPERATOR(Mod, 10) {
  node.give(node.call(node.flag("fmod") ? "fmod" : "floormod", node.inputs()));
}

ONNX_OPERATOR(Sum, 7) {
  node.give(foldInputs(node, "add"));
}

ONNX_OPERATOR(Mean, 7) {
  node.give(node.call("divide", {foldInputs(node, "add"), node.scalar(node.inputCount())}));
}

ONNX_OPERATOR(Max, 7) {
  node.give(foldInputs(node, "max_or_nan"));
}

ONNX_OPERATOR(Min, 7) {
  node.give(foldInputs(node, "min_or_nan"));
}

ONNX_OPERATOR(Clip, 7) {
  const ValueId x = node.input(0);
  const ValueId low = clipBound(node, "min", 1);
  const ValueId high = clipBound(node, "max", 2);
  if (low == kAbsent && high == kAbsent) return node.give(x);
  if (high == kAbsent) return node.give(node.call("max_or_nan", {x, low}));
  if (low == kAbsent) return node.give(node.call("min_or_nan", {x, high}));

  // Where the bounds cross, the upper one wins.
  node.give(node.call("clipbyvalue", {x, node.call("minimum", {high, low}), high}));
}

ONNX_OPERATOR_IS(Abs, 7, "abs");
ONNX_OPERATOR_IS(Neg, 7, "negative");
ONNX_OPERATOR_IS(Sign, 9, "sign");
ONNX_OPERATOR_IS(Reciprocal, 7, "reciprocal");
ONNX_OPERATOR_IS(Sqrt, 7, "sqrt");
ONNX_OPERATOR_IS(Floor, 7, "floor");
ONNX_OPERATOR_IS(Ceil, 7, "ceil");
ONNX_OPERATOR_IS(Round, 11, "round");

ONNX_OPERATOR_IS(Exp, 7, "exp");
ONNX_OPERATOR_IS(Expm1, 29, "expm1");
ONNX_OPERATOR_IS(Log, 7, "log");
ONNX_OPERATOR_IS(Log1p, 29, "log1p");
ONNX_OPERATOR_IS(Erf, 9, "erf");

ONNX_OPERATOR_IS(Sin, 7, "sin");
ONNX_OPERATOR_IS(Cos, 7, "cos");
ONNX_OPERATOR_IS(Tan, 7, "tan");
ONNX_OPERATOR_IS(Asin, 7, "asin");
ONNX_OPERATOR_IS(Acos, 7, "acos");
ONNX_OPERATOR_IS(Atan, 7, "atan");
ONNX_OPERATOR_IS(Sinh, 9, "sinh");
ONNX_OPERATOR_IS(Cosh, 9, "cosh");
ONNX_OPERATOR_IS(Tanh, 7, "tanh");
ONNX_OPERATOR_IS(Asinh, 9, "asinh");
ONNX_OPERATOR_IS(Acosh, 9, "acosh");
ONNX_OPERATOR_IS(Atanh, 9, "atanh");

}  // namespace sd::engine
