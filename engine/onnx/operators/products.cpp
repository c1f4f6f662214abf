// Matrix products, and the determinant.
#include <string>

#include "engine/onnx/lowering.h"
#include "ndops/strings.h"

namespace sd::engine {
namespace {

ValueId einsumOf(Lowering& node, std::string_view equation, Ids operands) {
  const std::vector<std::string_view> texts = {equation};
  operands.insert(operands.begin(), node.constant(strings::make({}, texts)));
  return node.call("einsum", std::move(operands));
}

}  // namespace

ONNX_OPERATOR_IS(MatMul, 7, "matmul");
ONNX_OPERATOR_IS(Det, 11, "matrix_determinant");

ONNX_OPERATOR(Gemm, 7) {
  const double alpha = node.floatAttribute("alpha", 1);
  const double beta = node.floatAttribute("beta", 1);
  const bool transposesA = node.flag("transA");
  const bool transposesB = node.flag("transB");

  ValueId bias = beta == 0 ? kAbsent : node.optionalInput(2);
  if (bias != kAbsent && beta != 1) bias = node.call("multiply", {bias, node.scalar(beta)});

  if (alpha == 1 && !transposesA) {
    node.give(
        node.call("linear_layer", {node.input(0), node.input(1), bias}, {.bools = {transposesB}}));
    return;
  }
  const ValueId product = node.call("matmul", {node.input(0), node.input(1)},
                                    {.floats = {alpha}, .ints = {transposesA, transposesB}});
  node.give(bias == kAbsent ? product : node.call("add", {product, bias}));
}

ONNX_OPERATOR(GroupedMatMul, 29) {
  node.give(node.call("grouped_matmul", node.inputs(), {.bools = {node.flag("transB")}}));
}

ONNX_OPERATOR(Einsum, 12) {
  require(node.hasAttribute("equation"), "the attribute equation is missing");
  node.give(einsumOf(node, node.textAttribute("equation", ""), node.inputs()));
}

MICROSOFT_OPERATOR(FusedMatMul) {
  // With transBatch, the first axis belongs before the last.
  const auto factor = [&](int input, std::string_view transposesBatch) {
    if (!node.flag(transposesBatch)) return node.input(input);
    return einsumOf(node, "i...j->...ij", {node.input(input)});
  };
  node.give(node.call("matmul", {factor(0, "transBatchA"), factor(1, "transBatchB")},
                      {.floats = {node.floatAttribute("alpha", 1)},
                       .ints = {node.flag("transA"), node.flag("transB")}}));
}

}  // namespace sd::engine
