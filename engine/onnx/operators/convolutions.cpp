#include "engine/onnx/operators/windows.h"

namespace sd::engine {

ONNX_OPERATOR(Conv, 7) {
  const Ids inputs = {node.input(0), node.input(1), node.optionalInput(2)};
  node.give(node.call("convolution", inputs, convolutionArguments(node)));
}

ONNX_OPERATOR(ConvTranspose, 7) {
  Ints lengths = node.intsAttribute("output_shape");
  LongType rank = windowRankOf(node);

  // Some exporters list the batch and the channels too.
  if (std::ssize(lengths) == rank + 2 && rank > 0) lengths.erase(lengths.begin(), lengths.begin() + 2);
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

}  // namespace sd::engine
