#pragma once

#include <span>
#include <vector>

#include "formats/onnx/proto.h"

namespace sd::engine {

/// Its inputs, and the outer values that its subgraphs see.
std::vector<std::string_view> namesReadBy(const ndops::onnx::Node& node);

/// Each node after those that give its inputs, and otherwise in the file's order. The standard asks
/// for such an order, but tools that edit graphs do not keep it. Throws if there is a cycle.
std::vector<const ndops::onnx::Node*> inRunningOrder(std::span<const ndops::onnx::Node> nodes);

}  // namespace sd::engine
