// A graph as its user gave it: perhaps a loaded file, then nodes and requests for gradients, and
// weights. Each set of outputs is compiled from this onto the engine.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/onnx/importer.h"
#include "ndops/declarable_op.h"
#include "ndops/graph.h"

namespace sd::graph {

enum class Role {
  /// Runs the node's op.
  Call,
  /// The first input that is on a branch that a Switch took.
  Merge,
  /// The gradient of its request's objectives with respect to its one input.
  Gradient,
};

/// A node that was added.
struct Vertex : Node {
  /// With "^node" among the inputs again.
  Node asGiven() const;

  Role role = Role::Call;
  ops::DeclarableOp* declared = nullptr;

  /// The nodes that were listed as "^node".
  std::vector<std::string> after = {};

  /// For a Gradient. The vertices of one request follow each other.
  int request = -1;
};

/// One call of Graph::addGradients.
struct GradientRequest {
  std::vector<Objective> objectives;
  std::vector<Gradient> gradients;
};

struct Weight {
  std::string name;
  std::shared_ptr<const engine::Constant> value;

  /// Where the file's graph reads it, if that has it.
  engine::ValueId inFile = engine::kAbsent;

  /// False for one from Graph::addConstant.
  bool isListed = true;

  /// Its array is updated in place, so nothing may be packed or folded from it.
  bool isChanging = false;
};

/// The values of its initializers are not in its graph: they are the definition's weights. It reads
/// nothing that was added later.
struct LoadedFile : engine::ImportedModel {
  std::vector<NodeSummary> nodes;

  /// For saving. See formats/onnx/outline.h.
  std::string outline;
};

/// What the name of a value means.
struct Port {
  enum class Kind { Variable, Vertex, Weight, FileValue };

  /// The vertex, or else -1.
  int vertex() const { return kind == Kind::Vertex ? index : -1; }

  Kind kind = Kind::Variable;

  /// Of the vertex, of the weight, or of the value in the file's graph, whose inputs count as such.
  int index = -1;
  int output = 0;
};

class Definition {
 public:
  Definition() = default;
  Definition(std::shared_ptr<const LoadedFile> file, std::vector<Weight> weights);

  /// Each throws if a name is taken or could not be referred to, and then adds nothing.
  void add(Vertex vertex);
  void add(GradientRequest request);
  void add(Weight weight);

  /// Null for a graph that was built by hand.
  const LoadedFile* file() const { return file_.get(); }

  int size() const { return static_cast<int>(vertices_.size()); }
  const Vertex& operator[](int index) const { return vertices_[index]; }
  const std::vector<GradientRequest>& requests() const { return requests_; }

  const std::vector<Weight>& weights() const { return weights_; }

  /// Both throw unless it is a listed one.
  const Weight& weight(std::string_view name) const { return weights_[indexOfWeight(name)]; }
  Weight& weight(std::string_view name) { return weights_[indexOfWeight(name)]; }

  /// Equal for definitions that differ at most in the values of their weights.
  std::uint64_t revision() const { return revision_; }

  /// A name that is nothing else is taken for a variable's.
  Port find(std::string_view value) const;

  /// The vertices among `roots` and all that they need, each after its inputs. Throws if there is a
  /// cycle.
  std::vector<int> inRunningOrder(std::span<const int> roots) const;

 private:
  void requireFree(const std::string& name) const;
  void requireNodeName(const std::string& name) const;
  void enter(const std::string& name, Port port);
  int indexOfWeight(std::string_view name) const;
  std::vector<int> predecessorsOf(int index) const;

  std::shared_ptr<const LoadedFile> file_;
  std::vector<Vertex> vertices_;
  std::vector<GradientRequest> requests_;
  std::vector<Weight> weights_;

  /// Of the vertices and the weights.
  std::map<std::string, Port, std::less<>> ports_;
  std::uint64_t revision_ = 0;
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
