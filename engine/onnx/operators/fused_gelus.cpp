// The GELUs of com.microsoft.
#include "engine/onnx/lowering.h"

namespace sd::engine {
namespace {

ValueId inputPlusBias(Lowering& node) {
  return node.has(1) ? node.call("add", {node.input(0), node.input(1)}) : node.input(0);
}

}  // namespace

MICROSOFT_OPERATOR(Gelu) {
  node.give(node.call("gelu", {node.input(0)}));
}

MICROSOFT_OPERATOR(BiasGelu) {
  node.give(node.call("gelu", {inputPlusBias(node)}));
}

MICROSOFT_OPERATOR(FastGelu) {
  constexpr LongType kByTanh = 1;
  node.give(node.call("gelu", {inputPlusBias(node)}, {.ints = {kByTanh}}));
}

MICROSOFT_OPERATOR(QuickGelu) {
  node.give(
      node.call("swish", {node.input(0)}, {.floats = {node.floatAttribute("alpha", 1.702F)}}));
}

}  // namespace sd::engine
