#pragma once

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ndops/export.h"
#include "ndops/model.h"
#include "ndops/variable_space.h"

namespace sd::graph {

/// One call of an op. An input is a named variable, a weight, a tensor of the loaded file, a node's
/// first output ("node") or another one ("node:1"). "^node" passes nothing, and only makes this
/// node wait for that one.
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

/// A line in the list of a graph's nodes.
struct NodeSummary {
  std::string name;

  /// An op, an ONNX operator for a node of the loaded file, or "Gradient".
  std::string op;
  std::vector<std::string> inputs;

  /// Of a node that was added, just its name.
  std::vector<std::string> outputs;
};

struct SaveOptions {
  /// The dtypes and shapes of variables, which a graph does not know. Others are taken for float32
  /// of any shape, unless their use says otherwise. A loaded file's inputs keep their own.
  std::vector<ModelPort> inputs = {};

  /// Whether the weights go to a second file. By default they do from 1 GiB on.
  std::optional<bool> externalData = {};
};

class Definition;

/// Ops that feed each other, and their weights. A run changes nothing in it, so any number of
/// threads can run one graph, each with its own VariableSpace. Errors are sd::Error and name the
/// node; they leave the graph as it was.
class NDOPS_API Graph {
 public:
  Graph();

  // Copies are cheap, so there is no move to leave a graph without its definition.
  Graph(const Graph&) = default;
  Graph& operator=(const Graph&) = default;

  /// From an ONNX file. Its initializers are the weights, its inputs are variables, and its other
  /// named tensors are values that nodes may read and gradients may be asked for.
  static Graph load(const std::filesystem::path& file);
  static Graph fromBytes(std::span<const std::byte> file);

  /// What the loaded file says. All are empty for a graph that was built by hand.
  const std::vector<ModelPort>& inputs() const;
  const std::vector<ModelPort>& outputs() const;
  const Model::Metadata& metadata() const;

  /// Those of the file, and then those that were added.
  std::vector<NodeSummary> nodes() const;

  /// Whether the name is that of a node, a weight, a constant or a tensor of the file.
  bool has(std::string_view value) const;

  /// Nodes may come in any order.
  void addNode(const Node& node);

  /// Adds the reverse pass, from the gradients that the ops declare. It stops at stop_gradient, and
  /// any other op on the way that declares none is an error.
  void addGradients(const std::vector<Objective>& objectives,
                    const std::vector<Gradient>& gradients);

  // A run takes a weight from the graph, unless the VariableSpace has an array of that name.

  std::vector<std::string> weightNames() const;
  const Shape& weightShape(std::string_view name) const;

  /// A row-major copy.
  NDArray weight(std::string_view name) const;

  /// Copies `array`, and adds the weight if the name is new. One of the file keeps its dtype and
  /// shape.
  void setWeight(const std::string& name, const NDArray& array);

  /// As a new weight, but it is not listed and cannot be changed.
  void addConstant(const std::string& name, const NDArray& array);

  /// A row-major view for an update in place, which copies of the graph do not see. Ask again for
  /// each update. Until it is next set, the weight is read where it lies and never packed.
  NDArray weightToChange(std::string_view name);

  /// The float weights that `loss` depends on, but for a file's statistics, scalars and masks.
  std::vector<std::string> trainableWeights(std::string_view loss) const;

  // A save that fails leaves the old file whole.

  /// Writes an ONNX file with what `outputs` need: by default the loaded file's, or else the nodes
  /// that nothing reads. It cannot hold gradients, Switch, Merge, lists or "^node".
  void save(const std::filesystem::path& file, const std::vector<std::string>& outputs = {},
            const SaveOptions& options = {}) const;

  /// Writes a safetensors file with the weights of these names, or with all.
  void saveWeights(const std::filesystem::path& file,
                   const std::vector<std::string>& names = {}) const;

  /// Replaces the weights that a safetensors file names, and returns those names. Their shapes and
  /// dtypes must fit.
  std::vector<std::string> loadWeights(const std::filesystem::path& file,
                                       bool skipsUnknown = false);

  /// Any graph, whole, in bytes that only fromSnapshot reads.
  std::string snapshot() const;
  static Graph fromSnapshot(std::span<const std::byte> snapshot);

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
  explicit Graph(std::shared_ptr<Definition> definition);

  Definition& definitionToChange();

  /// Shared with copies, and copied before a change if so.
  std::shared_ptr<Definition> definition_;
};

}  // namespace sd::graph
