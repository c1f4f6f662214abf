#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ndops/declarable_op.h"
#include "ndops/graph.h"

namespace sd::graph {

/// What a vertex does. A value is *dead* if it lies on a branch that a Switch did not take; unless
/// its role says otherwise, a vertex with a dead input does not run, and its outputs are dead.
enum class Role {
  /// Runs the node's op.
  Call,
  /// The first live input.
  Merge,
  /// Inputs: a value and optionally its weights. Gives the weights, or ones.
  Seed,
  /// Runs the gradient of a Call. Inputs: that node, its inputs, and the gradients of its outputs.
  Backward,
  /// Inputs: a Merge and its gradient, which goes to the output numbered as the input it chose.
  Unmerge,
  /// The sum of the live inputs.
  Sum,
  /// Inputs: a value and optionally its gradient. Gives the gradient if it is live, else zeros.
  GradientOrZeros,
  /// Does nothing. To wait for it is to wait for all that it waits for.
  Barrier,
};

/// A user's node, or one of the reverse pass.
struct Vertex : Node {
  Role role = Role::Call;
  ops::DeclarableOp* declared = nullptr;

  /// The nodes that were listed as "^node".
  std::vector<std::string> after = {};

  /// For Backward: which forward output each incoming gradient belongs to.
  std::vector<int> gradedOutputs = {};

  /// For Backward: forward inputs on the way to a wanted value for which the op has no gradient.
  std::vector<int> unservedInputs = {};
};

/// What the name of a value means.
struct Port {
  static constexpr int kVariable = -1;

  int vertex = kVariable;
  int output = 0;
};

/// A graph's vertices, and the way from names to them.
class Definition {
 public:
  /// Throws if the name is taken or could not be referred to.
  void add(Vertex vertex);

  int size() const { return static_cast<int>(vertices_.size()); }
  const Vertex& operator[](int index) const { return vertices_[index]; }

  /// A name that is no vertex's is taken for a variable's.
  Port find(std::string_view value) const;

  /// `roots` and all that they need, each after its inputs. Throws if there is a cycle.
  std::vector<int> inRunningOrder(std::span<const int> roots) const;

 private:
  std::vector<int> predecessorsOf(int vertex) const;

  std::vector<Vertex> vertices_;
  std::map<std::string, int, std::less<>> indices_;
};

/// Runs `step`, and puts the node's name in front of the message of an Error.
template <class Step>
auto inNode(const Node& node, const Step& step) {
  try {
    return step();
  } catch (const Error& error) {
    fail("node '{}': {}", node.name, error.what());
  }
}

}  // namespace sd::graph
