// Conversions between element types.
#include "engine/onnx/lowering.h"
#include "engine/onnx/tensors.h"
#include "formats/onnx/tensor_data.h"

namespace sd::engine {
namespace {

/// For an input whose width counts, which bytes in place of 2 or 4 bits would get wrong.
ValueId inputOfTrueWidth(const Lowering& node, int index) {
  const int type = node.storedTypeOf(node.input(index));
  if (isWidenedToBytes(type)) {
    fail("input {} cannot have the element type {}", index, proto::nameOfExoticType(type));
  }
  return node.input(index);
}

}  // namespace

ONNX_OPERATOR(Cast, 7) {
  const DataType type = dtypeOfOnnx(node.intAttribute("to"));
  const ValueId like = node.constant(NDArray(Shape::vector(type, 0)));
  node.give(node.call("cast_like", {node.input(0), like}));
}

ONNX_OPERATOR(CastLike, 15) {
  node.give(node.call("cast_like", {node.input(0), inputOfTrueWidth(node, 1)}));
}

ONNX_OPERATOR(BitCast, 26) {
  const DataType type = dtypeOfOnnx(node.intAttribute("to"));
  const ValueId x = inputOfTrueWidth(node, 0);
  const ValueId y = node.call("bitcast", {x}, {.ints = {type}});

  // The op takes a dtype of another width too, which then fails to fit the shape.
  node.give(node.call("view", {y, node.call("extents", {x})}, {.bools = {true}}));
}

}  // namespace sd::engine
