// Reductions, the positions of extremes, and running totals.
#include "engine/onnx/lowering.h"

namespace sd::engine {
namespace {

/// The codes of reduce_by.
enum class Reduced { Sum, Mean, Product, Max, Min, Norm1, Norm2, SquaredNorm, LogSumExp };

/// The axes are an attribute in older opsets, and an input in newer ones.
ValueId reduceBy(Lowering& node, Reduced statistic) {
  Ints ints = node.intsAttribute("axes");
  ints.insert(ints.begin(), static_cast<LongType>(statistic));

  const std::vector<bool> bools = {node.flag("keepdims", true), node.flag("noop_with_empty_axes")};
  return node.call("reduce_by", {node.input(0), node.optionalInput(1)},
                   {.ints = ints, .bools = bools});
}

void locateWith(Lowering& node, std::string_view op) {
  const ValueId x = node.input(0);
  const Ints axis = {node.intAttribute("axis", 0)};
  const Arguments arguments = {.ints = axis, .bools = {node.flag("keepdims", true)}};
  if (!node.flag("select_last_index")) return node.give(node.call(op, {x}, arguments));

  const ValueId fromEnd = node.call(op, {node.call("reverse", {x}, {.ints = axis})}, arguments);
  const ValueId extent = node.call("size_at", {x}, {.ints = axis});
  node.give(node.call("subtract", {node.call("subtract", {extent, node.integer(1)}), fromEnd}));
}

void scanWith(Lowering& node, std::string_view op) {
  const Ints mode = {node.flag("exclusive") ? 1 : 0, node.flag("reverse") ? 1 : 0};
  node.give(node.call(op, {node.input(0), node.input(1)}, {.ints = mode}));
}

}  // namespace

ONNX_OPERATOR(ReduceSum, 7) {
  node.give(reduceBy(node, Reduced::Sum));
}

ONNX_OPERATOR(ReduceMean, 7) {
  node.give(reduceBy(node, Reduced::Mean));
}

ONNX_OPERATOR(ReduceProd, 7) {
  node.give(reduceBy(node, Reduced::Product));
}

ONNX_OPERATOR(ReduceMax, 7) {
  node.give(reduceBy(node, Reduced::Max));
}

ONNX_OPERATOR(ReduceMin, 7) {
  node.give(reduceBy(node, Reduced::Min));
}

ONNX_OPERATOR(ReduceL1, 7) {
  node.give(reduceBy(node, Reduced::Norm1));
}

ONNX_OPERATOR(ReduceL2, 7) {
  node.give(reduceBy(node, Reduced::Norm2));
}

ONNX_OPERATOR(ReduceSumSquare, 7) {
  node.give(reduceBy(node, Reduced::SquaredNorm));
}

ONNX_OPERATOR(ReduceLogSumExp, 7) {
  node.give(reduceBy(node, Reduced::LogSumExp));
}

ONNX_OPERATOR(ReduceLogSum, 7) {
  node.give(node.call("log", {reduceBy(node, Reduced::Sum)}));
}

ONNX_OPERATOR(ArgMax, 7) {
  locateWith(node, "argmax");
}

ONNX_OPERATOR(ArgMin, 7) {
  locateWith(node, "argmin");
}

ONNX_OPERATOR(CumSum, 11) {
  scanWith(node, "cumsum");
}

ONNX_OPERATOR(CumProd, 26) {
  scanWith(node, "cumprod");
}

ONNX_OPERATOR(LogCumSumExp, 29) {
  node.give(node.call("logcumsumexp", {node.input(0)}, {.ints = {node.intAttribute("axis", 0)}}));
}

}  // namespace sd::engine
