#include "graph/lowering.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "engine/instructions/node_call.h"
#include "engine/instructions/tap.h"
#include "engine/reverse/instructions.h"
#include "engine/reverse/reverse_pass.h"
#include "ndops/op_registrator.h"

namespace sd::graph {
namespace {

using engine::Ids;
using engine::kAbsent;
using engine::ValueId;

bool changesInputs(const Vertex& vertex) {
  return vertex.declared != nullptr && std::ranges::any_of(vertex.declared->describe().parameters(),
                                                           &ops::OpParameter::isChanged);
}

/// Whether it may give a list or a dead value, whatever its inputs are.
bool givesMoreThanArrays(const Vertex& vertex) {
  return vertex.role == Role::Call && (vertex.declared->signature().isDivergent() ||
                                       vertex.declared->signature().kind() == ops::OpKind::List);
}

bool givesOneOutput(const ops::DeclarableOp& op) {
  const auto outputs = op.describe().parameters(ops::OpParameter::Kind::Output);
  return outputs.size() == 1 && outputs[0].arity == ops::OpParameter::Arity::Required;
}

class Lowering {
 public:
  Lowering(const Definition& definition, const VariableSpace& variables)
      : definition_(definition),
        variables_(variables),
        weights_(definition.weights().size(), kAbsent) {}

  LoweredGraph run(std::span<const std::string> outputs) {
    std::vector<int> roots;
    for (const std::string& name : outputs) roots.push_back(definition_.find(name).vertex());
    const std::vector<int> order = definition_.inRunningOrder(roots);

    for (const std::string& name : outputs) noteUse(name);
    for (const int index : order) survey(index);

    if (definition_.file() != nullptr) takeFile(*definition_.file());
    for (const int index : order) lowerVertex(index);
    for (const std::string& name : outputs) graph_.outputs.push_back(valueOf(name, ""));

    settleWeights();
    engine::Passes().recognise(graph_);
    lowered_.recordCount = engine::expandGradients(graph_);
    return std::move(lowered_);
  }

 private:
  /// What is known of a vertex that the outputs need.
  struct Site {
    /// The value of each output that is read.
    std::map<int, ValueId> outputs;
    bool isAwaited = false;
    ValueId token = kAbsent;
  };

  /// A request, as far as the outputs need it.
  struct Request {
    /// For each vertex that is needed, the output of the reverse pass that it reads.
    std::map<int, ValueId> gradients;
    ValueId barrier = kAbsent;
  };

  void noteUse(const std::string& value) {
    const Port port = definition_.find(value);
    if (port.vertex() >= 0) sites_[port.index].outputs.emplace(port.output, kAbsent);
  }

  void survey(int index) {
    const Vertex& vertex = definition_[index];
    for (const std::string& input : vertex.inputs) noteUse(input);
    for (const std::string& node : vertex.after)
      sites_[definition_.find(node).index].isAwaited = true;
    changesInputs_ = changesInputs_ || changesInputs(vertex);
    if (vertex.role != Role::Gradient) return;

    Request& request = requests_[vertex.request];
    if (request.gradients.empty()) {
      for (const Objective& objective : definition_.requests()[vertex.request].objectives) {
        noteUse(objective.value);
        noteUse(objective.weights);
      }
    }
    request.gradients[index] = kAbsent;
  }

  void takeFile(const LoadedFile& file) {
    graph_ = file.graph;
    graph_.outputs.clear();
    for (int k = 0; k < std::ssize(file.inputs); ++k) {
      lowered_.feeds.push_back({.name = file.inputs[k].name, .fileInput = k});
    }
    for (std::size_t k = 0; k < weights_.size(); ++k) weights_[k] = definition_.weights()[k].inFile;
  }

  /// `reader` is empty for the caller.
  ValueId valueOf(const std::string& name, const std::string& reader) {
    const Port port = definition_.find(name);
    switch (port.kind) {
      case Port::Kind::Vertex: return sites_[port.index].outputs.at(port.output);
      case Port::Kind::FileValue: return port.index;
      case Port::Kind::Weight:
        if (weights_[port.index] == kAbsent) weights_[port.index] = graph_.addValue();
        return weights_[port.index];
      default: return variableNamed(name, reader);
    }
  }

  ValueId variableNamed(const std::string& name, const std::string& reader) {
    const auto [entry, isNew] = variableValues_.try_emplace(name, kAbsent);
    if (!isNew) return entry->second;

    entry->second = addInput({name, reader, holdsList(variables_, name)}, graph_.addValue());
    if (holdsList(variables_, name)) mayBeNoArray_.insert(entry->second);
    return entry->second;
  }

  ValueId addInput(Feed feed, ValueId id) {
    lowered_.feeds.push_back(std::move(feed));
    return graph_.inputs.emplace_back(id);
  }

  Ids addNode(engine::InstructionPointer instruction, std::size_t outputs, Ids inputs,
              const std::string& name) {
    Ids values(outputs);
    for (ValueId& id : values) id = graph_.addValue();
    if (!areArrays(inputs)) mayBeNoArray_.insert(values.begin(), values.end());

    graph_.nodes.push_back({std::move(instruction), std::move(inputs), values,
                            std::make_shared<engine::Origin>(engine::Origin{name, ""})});
    return values;
  }

  bool areArrays(const Ids& values) const {
    return std::ranges::none_of(values, [&](ValueId id) { return mayBeNoArray_.contains(id); });
  }

  /// An op that changes its input must not reach the memory of the graph itself.
  ValueId inputOf(const Vertex& vertex, const std::string& name) {
    const ValueId value = valueOf(name, vertex.name);
    const Port::Kind kind = definition_.find(name).kind;
    if (!changesInputs_ || kind == Port::Kind::Variable || kind == Port::Kind::Vertex) return value;

    const auto copy = std::make_shared<engine::NodeCall>(
        &ops::OpRegistrator::getInstance().requireOperation("identity"), engine::Arguments(),
        vertex.name, std::vector{name}, std::vector{0});
    return addNode(copy, 2, {value}, vertex.name)[0];
  }

  void lowerVertex(int index) {
    const Vertex& vertex = definition_[index];
    Site& site = sites_[index];
    if (vertex.role == Role::Gradient) return lowerGradient(index, site);

    Ids inputs;
    for (const std::string& name : vertex.inputs) inputs.push_back(inputOf(vertex, name));
    for (const std::string& node : vertex.after) {
      inputs.push_back(sites_[definition_.find(node).index].token);
    }

    const engine::Arguments arguments = {vertex.floats, vertex.ints, vertex.bools, vertex.dtypes};
    if (isPlain(vertex, site) && areArrays(inputs)) {
      const auto call = std::make_shared<engine::Call>(vertex.op, arguments,
                                                       engine::Call::Broadcasting::AsInLibnd4j);
      if (call->isPure()) {
        site.outputs[0] = addNode(call, 1, inputs, vertex.name)[0];
        return;
      }
    }

    std::vector<int> picks;
    for (const auto& entry : site.outputs) picks.push_back(entry.first);
    const Ids values = addNode(std::make_shared<engine::NodeCall>(
                                   vertex.declared, arguments, vertex.name, vertex.inputs, picks),
                               picks.size() + 1, inputs, vertex.name);

    for (std::size_t k = 0; k < picks.size(); ++k) site.outputs[picks[k]] = values[k];
    site.token = values.back();
    if (givesMoreThanArrays(vertex)) mayBeNoArray_.insert(values.begin(), values.end());
  }

  /// A call without inputs is not, since folding it would not keep its layout.
  bool isPlain(const Vertex& vertex, const Site& site) const {
    return vertex.role == Role::Call && !changesInputs_ && !givesMoreThanArrays(vertex) &&
           !vertex.inputs.empty() && vertex.after.empty() && !site.isAwaited &&
           site.outputs.rbegin()->first == 0 && givesOneOutput(*vertex.declared);
  }

  void lowerGradient(int index, Site& site) {
    const Vertex& vertex = definition_[index];
    if (!site.outputs.empty() && site.outputs.rbegin()->first > 0) {
      fail("node '{}' has no output {}: it has 1", vertex.name, site.outputs.rbegin()->first);
    }

    Request& request = requests_[vertex.request];
    if (request.barrier == kAbsent) addReversePass(vertex, request);

    const Ids inputs = {valueOf(vertex.inputs[0], vertex.name), request.gradients[index],
                        request.barrier};
    site.outputs[0] = site.token =
        addNode(engine::makeGradientOrZeros(vertex.inputs[0]), 1, inputs, vertex.name)[0];
  }

  void addReversePass(const Vertex& first, Request& request) {
    const std::vector<Objective>& objectives = definition_.requests()[first.request].objectives;
    Ids inputs;
    for (const auto& [value, weights] : objectives) {
      inputs.push_back(valueOf(value, first.name));
      inputs.push_back(weights.empty() ? kAbsent : valueOf(weights, first.name));
    }

    // A value that has not been lowered by now plays no part in the objectives.
    std::vector<int> served;
    for (const auto& entry : request.gradients) {
      const Vertex& vertex = definition_[entry.first];
      const ValueId wanted = valueOf(vertex.inputs[0], vertex.name);
      if (wanted == kAbsent) continue;

      served.push_back(entry.first);
      inputs.push_back(wanted);
      wanted_.insert(wanted);
    }

    const auto pending =
        std::make_shared<engine::PendingGradients>(static_cast<int>(objectives.size()));
    const Ids values = addNode(pending, served.size() + 1, inputs,
                               objectives.empty() ? first.name : objectives[0].value);
    for (std::size_t k = 0; k < served.size(); ++k) request.gradients[served[k]] = values[k];
    request.barrier = values.back();
  }

  /// Makes each weight that is read a constant or an input, and taps the other wanted values.
  void settleWeights() {
    graph_.prune();
    const std::vector<int> uses = graph_.countUses();
    for (int k = 0; k < std::ssize(weights_); ++k) {
      const ValueId id = weights_[k];
      if (id == kAbsent || uses[id] == 0) continue;

      const Weight& weight = definition_.weights()[k];
      const NDArray* standIn = standInFor(weight, variables_);
      if (standIn != nullptr || weight.isChanging || wanted_.contains(id)) {
        const Shape& shape = standIn != nullptr ? standIn->shape() : weight.value->shape();
        graph_.values[id] = engine::factsOf(shape);
        addInput({.name = weight.name, .weight = k, .shape = shape}, id);
      } else {
        graph_.values[id] = engine::factsOf(weight.value);
        lowered_.frozen.push_back({k, weight.value});
      }
    }

    const Ids wanted(wanted_.begin(), wanted_.end());
    engine::insertTaps(graph_, wanted);
    engine::removeTaps(graph_, wanted);
  }

  const Definition& definition_;
  const VariableSpace& variables_;
  LoweredGraph lowered_;
  engine::Graph& graph_ = lowered_.graph;

  std::unordered_map<int, Site> sites_;
  std::map<int, Request> requests_;
  std::unordered_map<std::string, ValueId> variableValues_;
  Ids weights_;
  std::set<ValueId> wanted_;

  /// Values that may be lists or dead, which only a NodeCall can read.
  std::set<ValueId> mayBeNoArray_;

  /// Then no value may share memory with another, nor a call be moved or merged.
  bool changesInputs_ = false;
};

}  // namespace

LoweredGraph lower(const Definition& definition, std::span<const std::string> outputs,
                   const VariableSpace& variables) {
  return Lowering(definition, variables).run(outputs);
}

const NDArray* arrayIn(const VariableSpace& variables, const std::string& name) {
  return variables.hasVariable(name) ? variables.getVariable(name)->getNDArray() : nullptr;
}

bool holdsList(const VariableSpace& variables, const std::string& name) {
  return variables.hasVariable(name) && variables.getVariable(name)->hasNDArrayList();
}

const NDArray* standInFor(const Weight& weight, const VariableSpace& variables) {
  return weight.isListed ? arrayIn(variables, weight.name) : nullptr;
}

}  // namespace sd::graph
