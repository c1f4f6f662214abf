#pragma once

#include "graph/definition.h"

namespace sd::graph {

/// An input of the engine's graph: a variable, an input of the file, or a weight that is no
/// constant.
struct Feed {
  std::string name;

  /// A node that reads the variable.
  std::string reader = {};
  bool isList = false;

  int fileInput = -1;

  int weight = -1;

  /// Of the weight, or of the array that stands in for it.
  Shape shape = {};
};

/// A weight that is a constant of the engine's graph.
struct FrozenWeight {
  int weight;
  std::weak_ptr<const engine::Constant> value;
};

struct LoweredGraph {
  /// Recognised and with its reverse passes, but not specialised.
  engine::Graph graph;

  /// One for each of its inputs.
  std::vector<Feed> feeds;
  std::vector<FrozenWeight> frozen;
  int recordCount = 0;
};

/// What `outputs` need. It holds for as long as the same variables are lists, the frozen weights
/// stay, and the others keep their shapes.
LoweredGraph lower(const Definition& definition, std::span<const std::string> outputs,
                   const VariableSpace& variables);

/// Null unless the variable is there and holds an array.
const NDArray* arrayIn(const VariableSpace& variables, const std::string& name);
bool holdsList(const VariableSpace& variables, const std::string& name);

/// What a run takes in the place of a weight, if anything.
const NDArray* standInFor(const Weight& weight, const VariableSpace& variables);

}  // namespace sd::graph
