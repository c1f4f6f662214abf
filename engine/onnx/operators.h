#pragma once

#include <vector>

#include "engine/onnx/lowering.h"

namespace sd::engine {

inline constexpr int kNewestOpset = 29;

/// Null if the operator is not supported.
const Operator* findOperator(std::string_view domain, std::string_view type);

/// By domain and type.
std::vector<Operator> allOperators();

}  // namespace sd::engine
