#include "ndops/graph.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "graph/execution.h"
#include "ndops/op_registrator.h"

namespace sd::graph {
namespace {

/// How many sets of outputs a VariableSpace keeps the buffers for.
constexpr int kKeptExecutions = 8;

Vertex vertexFor(const Node& node, const Definition& graph) {
  Vertex vertex = {node};
  vertex.inputs.clear();
  for (const std::string& input : node.inputs) {
    if (input.starts_with('^') && graph.find(input).kind == Port::Kind::Variable) {
      vertex.after.push_back(input.substr(1));
    } else {
      vertex.inputs.push_back(input);
    }
  }
  for (const DataType type : node.dtypes) dataTypeFromCode(type);

  if (node.op == "Merge") {
    require(!vertex.inputs.empty(), "Merge needs at least one input");
    vertex.role = Role::Merge;
  } else {
    vertex.declared = &ops::OpRegistrator::getInstance().requireOperation(node.op);
    require(vertex.declared->signature().kind() != ops::OpKind::Logic,
            "{} marks libnd4j's scopes, which a graph does not have: use Switch and Merge",
            node.op);

    if (node.ints == std::vector<LongType>{0} &&
        vertex.declared->describe().facts().zeroIsNoSeedInGraphs) {
      vertex.ints.clear();
    }
  }
  return vertex;
}

}  // namespace

Graph::Graph() : definition_(std::make_shared<Definition>()) {}

Graph::Graph(std::shared_ptr<Definition> definition) : definition_(std::move(definition)) {}

Definition& Graph::definitionToChange() {
  if (definition_.use_count() > 1) definition_ = std::make_shared<Definition>(*definition_);
  return *definition_;
}

std::vector<NodeSummary> Graph::nodes() const {
  const Definition& graph = *definition_;
  std::vector<NodeSummary> nodes;
  if (graph.file() != nullptr) nodes = graph.file()->nodes;

  for (int index = 0; index < graph.size(); ++index) {
    const Node node = graph[index].asGiven();
    nodes.push_back({node.name, node.op, node.inputs, {node.name}});
  }
  return nodes;
}

bool Graph::has(std::string_view value) const {
  return definition_->find(value).kind != Port::Kind::Variable;
}

void Graph::addNode(const Node& node) {
  Vertex vertex = inNode(node, [&] { return vertexFor(node, *definition_); });
  definitionToChange().add(std::move(vertex));
}

void Graph::addGradients(const std::vector<Objective>& objectives,
                         const std::vector<Gradient>& gradients) {
  if (gradients.empty()) return;

  auto extended = std::make_shared<Definition>(*definition_);
  extended->add(GradientRequest{objectives, gradients});

  // An op without a gradient is refused now, and not by the first run.
  std::vector<std::string> names;
  for (const Gradient& gradient : gradients) names.push_back(gradient.name);
  lower(*extended, names, VariableSpace());
  definition_ = std::move(extended);
}

void Graph::check(const VariableSpace& variables) const {
  const Definition& graph = *definition_;
  const auto checkName = [&](const std::string& value, const std::string& reader) {
    if (graph.find(value).kind == Port::Kind::Variable) requireVariable(variables, value, reader);
  };

  std::vector<int> all(graph.size());
  std::iota(all.begin(), all.end(), 0);
  for (const int index : graph.inRunningOrder(all)) {
    for (const std::string& input : graph[index].inputs) checkName(input, graph[index].name);
  }
  for (const GradientRequest& request : graph.requests()) {
    for (const Objective& objective : request.objectives) {
      checkName(objective.value, request.gradients[0].name);
      if (!objective.weights.empty()) checkName(objective.weights, request.gradients[0].name);
    }
  }
  for (const ModelPort& port : inputs()) requireFileInput(variables, port);
}

void Graph::run(VariableSpace& variables, std::span<const std::string_view> outputs) const {
  std::vector<std::shared_ptr<Execution>>& kept = variables.executions_;
  if (!kept.empty()) kept.front()->withdrawWeights(variables);

  auto found = std::ranges::find_if(
      kept, [&](const auto& execution) { return execution->serves(*definition_, outputs); });
  if (found != kept.end() && !(*found)->isCurrent(*definition_, variables)) {
    kept.erase(found);
    found = kept.end();
  }

  if (found == kept.end()) {
    auto execution = std::make_shared<Execution>(*definition_, outputs, variables);
    if (std::ssize(kept) == kKeptExecutions) kept.pop_back();
    found = kept.insert(kept.end(), std::move(execution));
  }
  std::rotate(kept.begin(), found, found + 1);
  kept.front()->run(*definition_, variables);
}

}  // namespace sd::graph
