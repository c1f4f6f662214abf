#include "engine/onnx/operators/windows.h"

namespace sd::engine {
namespace {

/// `ints`, and then the kernel's sizes and the usual lists.
Ints withPoolWindow(const Lowering& node, Ints ints) {
  const Ints kernel = node.intsAttribute("kernel_shape");
  require(!kernel.empty(), "the attribute kernel_shape is missing");

  ints.insert(ints.end(), kernel.begin(), kernel.end());
  appendWindow(node, std::ssize(kernel), ints);
  return ints;
}

}  // namespace

ONNX_OPERATOR(MaxPool, 7) {
  Arguments arguments = {.ints = withPoolWindow(node, {autoPadOf(node)}),
                         .bools = {node.flag("ceil_mode")}};
  if (!node.wants(1)) return node.give(node.call("max_pool", {node.input(0)}, arguments));

  arguments.bools.push_back(node.flag("storage_order"));
  node.giveAll(node.callAll("max_pool_with_indices", 2, {node.input(0)}, arguments));
}

ONNX_OPERATOR(AveragePool, 7) {
  node.give(node.call("average_pool", {node.input(0)},
                      {.ints = withPoolWindow(node, {autoPadOf(node)}),
                       .bools = {node.flag("ceil_mode"), node.flag("count_include_pad")}}));
}

ONNX_OPERATOR(LpPool, 7) {
  node.give(node.call("lp_pool", {node.input(0)},
                      {.ints = withPoolWindow(node, {node.intAttribute("p", 2), autoPadOf(node)}),
                       .bools = {node.flag("ceil_mode")}}));
}

ONNX_OPERATOR_IS(GlobalMaxPool, 7, "max_pool");
ONNX_OPERATOR_IS(GlobalAveragePool, 7, "average_pool");

ONNX_OPERATOR(GlobalLpPool, 7) {
  node.give(node.call("lp_pool", {node.input(0)}, {.ints = {node.intAttribute("p", 2)}}));
}

ONNX_OPERATOR(MaxUnpool, 9) {
  node.give(node.call("max_unpool", {node.input(0), node.input(1), node.optionalInput(2)},
                      {.ints = withPoolWindow(node, {})}));
}

/// The sum of the squares is a pool over the channels, which suits a size that is even too.
ONNX_OPERATOR(LRN, 7) {
  const LongType size = node.intAttribute("size");
  require(size >= 1, "the attribute size must be positive, got {}", size);

  const ValueId x = node.input(0);
  const ValueId rows = node.call("view", {x, node.integers({0, 0, -1})});
  const ValueId image = node.call("unsqueeze", {rows, node.integers({1})});
  const ValueId means = node.call(
      "average_pool", {node.call("square", {image})},
      {.ints = {0, size, 1, 1, 1, (size - 1) / 2, 0, size / 2, 0, 1, 1}, .bools = {false, true}});

  const ValueId scaled =
      node.call("multiply", {means, node.scalar(node.floatAttribute("alpha", 1e-4))});
  const ValueId base = node.call("add", {scaled, node.scalar(node.floatAttribute("bias", 1))});
  const ValueId factor = node.call("Pow", {base, node.scalar(-node.floatAttribute("beta", 0.75))});
  node.give(node.call("view", {node.call("multiply", {image, factor}), node.call("extents", {x})}));
}

}  // namespace sd::engine
