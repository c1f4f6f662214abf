// The operators that compute nothing.
#include "engine/onnx/lowering.h"
#include "ndops/strings.h"

namespace sd::engine {

ONNX_OPERATOR(Identity, 7) {
  node.give(node.input(0));
}

ONNX_OPERATOR(Constant, 7) {
  if (node.hasAttribute("value_int"))
    return node.give(node.integer(node.intAttribute("value_int")));
  if (node.hasAttribute("value_ints"))
    return node.give(node.integers(node.intsAttribute("value_ints")));
  if (node.hasAttribute("value_float"))
    return node.give(node.scalar(node.floatAttribute("value_float"), FLOAT32));

  NDArray value;
  if (node.hasAttribute("value_floats")) {
    const std::vector<double> floats = node.floatsAttribute("value_floats");
    value = NDArray('c', {std::ssize(floats)}, floats);
  } else if (node.hasAttribute("value_string")) {
    value = strings::make({}, node.textsAttribute("value_string"));
  } else if (node.hasAttribute("value_strings")) {
    const std::vector<std::string_view> texts = node.textsAttribute("value_strings");
    value = strings::make({std::ssize(texts)}, texts);
  } else {
    return node.give(
        node.constantFrom(node.hasAttribute("sparse_value") ? "sparse_value" : "value"));
  }
  node.give(node.constant(std::move(value)));
}

}  // namespace sd::engine
