#pragma once

#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ndops/export.h"
#include "ndops/variable_space.h"

namespace sd::graph {

/// One call of an op. An input is a named variable, a node's first output ("node") or another one
/// ("node:1"). "^node" passes nothing, and only makes this node wait for that one.
///
/// Besides the registered ops there is "Merge", which gives the first of its inputs that is on a
/// branch that a Switch took.
struct Node {
  std::string name;
  std::string op;
  std::vector<std::string> inputs = {};
  std::vector<double> floats = {};
  std::vector<LongType> ints = {};
  std::vector<bool> bools = {};
  std::vector<DataType> dtypes = {};
};

/// A term of the number to differentiate: the sum of a value's elements, each times its weight.
struct Objective {
  std::string value;

  /// A value of the same shape and dtype. Empty for ones.
  std::string weights = {};
};

/// The name of a node to add, and the value whose gradient it gives.
struct Gradient {
  std::string name;
  std::string withRespectTo;
};

class Definition;

/// Ops that feed each other. It holds no arrays, so any number of threads can run one graph, each
/// with its own VariableSpace. Errors are sd::Error and name the node; they leave the graph as it
/// was.
class NDOPS_API Graph {
 public:
  Graph();

  // Copies are cheap, so there is no move to leave a graph without its definition.
  Graph(const Graph&) = default;
  Graph& operator=(const Graph&) = default;

  /// Nodes may come in any order.
  void addNode(const Node& node);

  /// Adds the reverse pass, from the gradients that the ops declare. It stops at stop_gradient, and
  /// any other op on the way that declares none is an error.
  void addGradients(const std::vector<Objective>& objectives,
                    const std::vector<Gradient>& gradients);

  /// Looks for unknown names and cycles in the whole graph. Shapes and dtypes are checked as each
  /// node runs, since many depend on values.
  void check(const VariableSpace& variables) const;

  /// Runs what `outputs` need, and leaves them in `variables` under the same names; one on a branch
  /// that was not taken has no array. Without lists, another run with the same shapes allocates
  /// nothing.
  void run(VariableSpace& variables, std::span<const std::string_view> outputs) const;

  void run(VariableSpace& variables, std::initializer_list<std::string_view> outputs) const {
    run(variables, std::span(outputs.begin(), outputs.size()));
  }

 private:
  /// Shared with copies and with the runs prepared from it, and copied before a change if so.
  std::shared_ptr<Definition> definition_;
};

}  // namespace sd::graph
