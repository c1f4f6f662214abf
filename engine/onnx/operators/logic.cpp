// Comparisons, logic, bits and choices.
#include <cmath>

#include "engine/onnx/lowering.h"

namespace sd::engine {

ONNX_OPERATOR_IS(Equal, 7, "equals");
ONNX_OPERATOR_IS(Less, 7, "less");
ONNX_OPERATOR_IS(LessOrEqual, 12, "less_equal");
ONNX_OPERATOR_IS(Greater, 7, "greater");
ONNX_OPERATOR_IS(GreaterOrEqual, 12, "greater_equal");
ONNX_OPERATOR_IS(IsNaN, 9, "isnan");

ONNX_OPERATOR(IsInf, 10) {
  const ValueId x = node.input(0);
  const bool negative = node.flag("detect_negative", true);
  const bool positive = node.flag("detect_positive", true);
  if (negative && positive) return node.give(node.call("isinf", {x}));
  if (!negative && !positive) return node.give(node.call("less", {x, x}));

  const ValueId infinity = node.scalar(positive ? HUGE_VAL : -HUGE_VAL);
  node.give(node.call("equals", {x, node.call("cast_like", {infinity, x})}));
}

ONNX_OPERATOR_IS(And, 7, "logical_and");
ONNX_OPERATOR_IS(Or, 7, "logical_or");
ONNX_OPERATOR_IS(Xor, 7, "logical_xor");
ONNX_OPERATOR_IS(Not, 1, "boolean_not");
ONNX_OPERATOR_IS(Where, 9, "if_else");

ONNX_OPERATOR_IS(BitwiseAnd, 18, "bitwise_and");
ONNX_OPERATOR_IS(BitwiseOr, 18, "bitwise_or");
ONNX_OPERATOR_IS(BitwiseXor, 18, "bitwise_xor");
ONNX_OPERATOR_IS(BitwiseNot, 18, "toggle_bits");

ONNX_OPERATOR(BitShift, 11) {
  const bool isLeft = node.choice("direction", "", {"LEFT", "RIGHT"}) == 0;
  node.give(node.call(isLeft ? "shift_bits" : "rshift_bits", node.inputs()));
}

}  // namespace sd::engine
