// The engine's form of a model. It knows neither shapes nor dtypes, which are left to the ops, so
// one graph serves inputs of any size.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/instructions/instruction.h"

namespace sd::engine {

/// Each value is defined once: as an input, as a constant, or by a node.
using ValueId = int;

/// An optional input or output that is left out.
inline constexpr ValueId kAbsent = -1;

/// The node of the file that a node here was lowered from.
struct Origin {
  std::string name;
  std::string onnxOperator;
};

struct Node {
  std::shared_ptr<const Instruction> instruction;
  std::vector<ValueId> inputs;
  std::vector<ValueId> outputs;
  std::shared_ptr<const Origin> origin;
};

struct ValueFacts {
  /// A value that was folded keeps its node, for a run that replaces what it was folded from.
  std::shared_ptr<const Value> constant = {};

  /// A constant that a run may replace.
  bool isDefault = false;

  /// Of an input whose shape never varies.
  std::shared_ptr<const Shape> shape = {};
};

struct Graph {
  ValueId addValue(ValueFacts facts = {}) {
    values.push_back(std::move(facts));
    return static_cast<ValueId>(values.size()) - 1;
  }

  ValueId addConstant(NDArray&& array) {
    return addValue({.constant = std::make_shared<const Value>(std::move(array))});
  }

  std::vector<ValueFacts> values;

  /// Each comes after those that give its inputs.
  std::vector<Node> nodes;

  std::vector<ValueId> inputs;
  std::vector<ValueId> outputs;
  std::unordered_map<std::string, ValueId> names;
};

}  // namespace sd::engine
