#include <algorithm>

#include "engine/onnx/operators/windows.h"

namespace sd::engine {
namespace {

struct ResponseNorm {
  LongType size;
  double bias;
  double alpha;
  double beta;
};

/// `image` is [N, 1, C, pixels].
ValueId normaliseOverOddSize(Lowering& node, ValueId image, const ResponseNorm& norm) {
  const Arguments lastTwoSwapped = {.ints = {0, 1, 3, 2}};
  const ValueId y =
      node.call("lrn", {node.call("permute", {image}, lastTwoSwapped)},
                {.floats = {norm.bias, norm.alpha / static_cast<double>(norm.size), norm.beta},
                 .ints = {norm.size / 2}});
  return node.call("permute", {y}, lastTwoSwapped);
}

/// The window is lopsided, which a pool over the channels can be. Squares of float16 would
/// overflow.
ValueId normaliseOverEvenSize(Lowering& node, ValueId image, const ResponseNorm& norm) {
  const ValueId wide = node.call("cast_like", {image, node.scalar(0)});
  const ValueId means =
      node.call("average_pool", {node.call("square", {wide})},
                {.ints = {0, norm.size, 1, 1, 1, norm.size / 2 - 1, 0, norm.size / 2, 0, 1, 1},
                 .bools = {false, true}});

  const ValueId scaled = node.call("multiply", {means, node.scalar(norm.alpha)});
  const ValueId base = node.call("add", {scaled, node.scalar(norm.bias)});
  const ValueId factor = node.call("Pow", {base, node.scalar(-norm.beta)});
  return node.call("cast_like", {node.call("multiply", {wide, factor}), image});
}

}  // namespace

ONNX_OPERATOR(MaxPool, 7) {
  Arguments arguments = {.ints = withPoolWindow(node, {autoPadOf(node)}),
                         .bools = {node.flag("ceil_mode")}};
  if (!node.wants(1)) return node.give(node.call("max_pool", {node.input(0)}, arguments));

  arguments.bools.push_back(node.flag("storage_order"));
  node.giveAll(node.callAll("max_pool_with_indices", 2, {node.input(0)}, arguments));
}

/// The standard does not say whether the overhang of ceil_mode counts as padding. PyTorch leaves it
/// out, and its exports rely on that. It has no dilated pools, and for those ONNX's tests count it.
ONNX_OPERATOR(AveragePool, 7) {
  const Ints dilations = node.intsAttribute("dilations");
  const bool isDilated = std::ranges::count(dilations, 1) < std::ssize(dilations);
  node.give(
      node.call("average_pool", {node.input(0)},
                {.ints = withPoolWindow(node, {autoPadOf(node)}),
                 .bools = {node.flag("ceil_mode"), node.flag("count_include_pad"), isDilated}}));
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

ONNX_OPERATOR(LRN, 7) {
  const ResponseNorm norm = {.size = node.intAttribute("size"),
                             .bias = node.floatAttribute("bias", 1),
                             .alpha = node.floatAttribute("alpha", 1e-4),
                             .beta = node.floatAttribute("beta", 0.75)};
  require(norm.size >= 1, "the attribute size must be positive, got {}", norm.size);

  const ValueId x = node.input(0);
  const ValueId rows = node.call("view", {x, node.integers({0, 0, -1})});
  const ValueId image = node.call("unsqueeze", {rows, node.integers({1})});
  const ValueId y = norm.size % 2 == 1 ? normaliseOverOddSize(node, image, norm)
                                       : normaliseOverEvenSize(node, image, norm);
  node.give(node.call("view", {y, node.call("extents", {x})}));
}

}  // namespace sd::engine
