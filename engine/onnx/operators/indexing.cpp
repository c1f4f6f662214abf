// The operators that take indices or give them.
#include "engine/onnx/lowering.h"

namespace sd::engine {
namespace {

LongType scatterReductionOf(const Lowering& node) {
  return node.choice("reduction", "none", {"none", "add", "mul", "max", "min", "mean"});
}

void lowerScatterAlongAxis(Lowering& node) {
  node.give(node.call("scatter_along_axis", {node.input(0), node.input(1), node.input(2)},
                      {.ints = {node.intAttribute("axis", 0), scatterReductionOf(node)}}));
}

}  // namespace

ONNX_OPERATOR(Gather, 7) {
  node.give(
      node.call("take", {node.input(0), node.input(1)}, {.ints = {node.intAttribute("axis", 0)}}));
}

ONNX_OPERATOR(GatherElements, 11) {
  node.give(node.call("gather_along_axis", {node.input(0), node.input(1)},
                      {.ints = {node.intAttribute("axis", 0)}}));
}

ONNX_OPERATOR(GatherND, 11) {
  node.give(node.call("take_nd", {node.input(0), node.input(1)},
                      {.ints = {node.intAttribute("batch_dims", 0)}}));
}

ONNX_OPERATOR(Scatter, 9) {
  lowerScatterAlongAxis(node);
}

ONNX_OPERATOR(ScatterElements, 11) {
  lowerScatterAlongAxis(node);
}

ONNX_OPERATOR(ScatterND, 11) {
  node.give(node.call("put_nd", {node.input(0), node.input(1), node.input(2)},
                      {.ints = {scatterReductionOf(node)}}));
}

ONNX_OPERATOR(TensorScatter, 24) {
  const bool isCircular = node.choice("mode", "linear", {"linear", "circular"}) == 1;
  node.give(node.call("update_cache", {node.input(0), node.input(1), node.optionalInput(2)},
                      {.ints = {node.intAttribute("axis", -2)}, .bools = {isCircular}}));
}

/// The values may have any dtype, strings too, so they are looked up by zeros and ones.
ONNX_OPERATOR(OneHot, 9) {
  const ValueId marks = node.call("onehot", {node.input(0), node.input(1)},
                                  {.ints = {node.intAttribute("axis", -1)},
                                   .bools = {node.version() >= 11},
                                   .dtypes = {UINT8}});
  node.give(node.call("take", {node.call("view", {node.input(2), node.integers({2})}), marks}));
}

ONNX_OPERATOR_IS(NonZero, 9, "nonzero");

ONNX_OPERATOR(Compress, 9) {
  const ValueId chosen =
      node.call("drop_axes", {node.call("nonzero", {node.input(1)}), node.integers({0})});
  const ValueId x = node.hasAttribute("axis")
                        ? node.input(0)
                        : node.call("view", {node.input(0), node.integers({-1})});
  node.give(node.call("take", {x, chosen}, {.ints = {node.intAttribute("axis", 0)}}));
}

ONNX_OPERATOR(Unique, 11) {
  Arguments arguments = {.bools = {node.flag("sorted", true)}};
  if (node.hasAttribute("axis")) arguments.ints = {node.intAttribute("axis")};
  node.giveAll(node.callAll("unique_slices", 4, {node.input(0)}, arguments));
}

/// Without `sorted` any order will do, and so does this one.
ONNX_OPERATOR(TopK, 7) {
  const Ints axis = {node.intAttribute("axis", -1)};
  const ValueId k = node.version() < 10 ? node.integer(node.intAttribute("k")) : node.input(1);
  const ValueId indices = node.call("argsort", {node.input(0), k},
                                    {.ints = axis, .bools = {node.flag("largest", true)}});
  node.giveAll({node.call("gather_along_axis", {node.input(0), indices}, {.ints = axis}), indices});
}

}  // namespace sd::engine
