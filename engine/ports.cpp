#include "engine/ports.h"

#include <algorithm>

#include "errors/message.h"

namespace sd::engine {
namespace {

std::string textOf(const std::vector<ModelPort::Axis>& shape) {
  std::string text;
  for (const auto& [extent, name] : shape) {
    text += (text.empty() ? "" : ", ") + (extent >= 0    ? std::to_string(extent)
                                          : name.empty() ? "?"
                                                         : name);
  }
  return '[' + text + ']';
}

void checkTensor(const ModelPort& port, const NDArray& array) {
  require(!port.dtype || array.dataType() == *port.dtype, "the input '{}' must be {}, got {}",
          port.name, port.dtype.value_or(INHERIT), array.dataType());
  require(array.hasValidMemory() && !array.shape().isShapeless(),
          "the input '{}' has no valid memory", port.name);

  const auto fits = [](const ModelPort::Axis& axis, LongType extent) {
    return axis.extent < 0 || axis.extent == extent;
  };
  if (port.shape && !port.isSequence && !std::ranges::equal(*port.shape, array.dims(), fits)) {
    fail("the input '{}' must have shape {}, got {}", port.name, textOf(*port.shape), array.dims());
  }
}

}  // namespace

void checkInput(const ModelPort& port, const Value& value) {
  if (value.kind() == Value::Kind::Absent) return;

  const bool isSequence = value.kind() == Value::Kind::Sequence;
  if (isSequence != port.isSequence) {
    fail("the input '{}' must be a {}, got {}", port.name, port.isSequence ? "sequence" : "tensor",
         value.text());
  }
  for (const NDArray& array :
       isSequence ? std::span(value.sequence()) : std::span(&value.tensor(), 1)) {
    checkTensor(port, array);
  }
}

}  // namespace sd::engine
