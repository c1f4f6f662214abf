// Conversions between element types.
#include "engine/onnx/lowering.h"

namespace sd::engine {

ONNX_OPERATOR(Cast, 7) {
  const DataType type = dtypeOfOnnx(node.intAttribute("to"));
  const ValueId like = node.constant(NDArray(Shape::vector(type, 0)));
  node.give(node.call("cast_like", {node.input(0), like}));
}

ONNX_OPERATOR_IS(CastLike, 15, "cast_like");

ONNX_OPERATOR(BitCast, 26) {
  const DataType type = dtypeOfOnnx(node.intAttribute("to"));
  node.give(node.call("bitcast", {node.input(0)}, {.ints = {type}}));
}

}  // namespace sd::engine
