#include "engine/onnx/operators/windows.h"

namespace sd::engine {
namespace {

/// For a bias that further inputs follow: the ops take an empty one for none.
ValueId biasOrEmpty(Lowering& node, int index) {
  return node.has(index) ? node.input(index) : node.constant(NDArray(Shape::vector(FLOAT32, 0)));
}

}  // namespace

ONNX_OPERATOR(Conv, 7) {
  const Ids inputs = {node.input(0), node.input(1), node.optionalInput(2)};
  node.give(node.call("convolution", inputs, convolutionArguments(node)));
}

ONNX_OPERATOR(ConvTranspose, 7) {
  Ints lengths = node.intsAttribute("output_shape");
  LongType rank = windowRankOf(node);

  // Some exporters list the batch and the channels too.
  if (std::ssize(lengths) == rank + 2 && rank > 0)
    lengths.erase(lengths.begin(), lengths.begin() + 2);
  if (rank == 0) rank = std::ssize(lengths);
  require(lengths.empty() || std::ssize(lengths) == rank,
          "the attribute output_shape must have {} numbers, got {}", rank, lengths.size());

  Ints ints = {node.intAttribute("group", 1), autoPadOf(node)};
  appendWindow(node, rank, ints);
  appendListAttribute(node, "output_padding", rank, 0, ints);
  ints.insert(ints.end(), lengths.begin(), lengths.end());

  const Ids inputs = {node.input(0), node.input(1), node.optionalInput(2)};
  node.give(node.call("transposed_convolution", inputs, {.ints = ints}));
}

ONNX_OPERATOR(DeformConv, 19) {
  Ints ints = {node.intAttribute("group", 1), node.intAttribute("offset_group", 1)};
  appendWindow(node, windowRankOf(node), ints);

  const Ids inputs = {node.input(0), node.input(1), node.input(2), biasOrEmpty(node, 3),
                      node.optionalInput(4)};
  node.give(node.call("deformable_convolution", inputs, {.ints = ints}));
}

ONNX_OPERATOR(CausalConvWithState, 27) {
  const Ids inputs = {node.input(0), node.input(1), biasOrEmpty(node, 2), node.optionalInput(3)};
  const Ids results =
      node.callAll("causal_convolution", 2, inputs, {.ints = {node.intAttribute("dilation", 1)}});

  const bool isLinear = node.choice("activation", "none", {"none", "silu", "swish"}) == 0;
  node.give(0, isLinear ? results[0] : node.call("swish", {results[0]}));
  node.give(1, results[1]);
}

ONNX_OPERATOR(Col2Im, 18) {
  Ints ints;
  appendWindow(node, windowRankOf(node), ints);
  node.give(
      node.call("fold_patches", {node.input(0), node.input(1), node.input(2)}, {.ints = ints}));
}

}  // namespace sd::engine
