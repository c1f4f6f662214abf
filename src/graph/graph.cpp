#include "ndops/graph.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "graph/execution.h"
#include "graph/reverse_pass.h"
#include "ndops/op_registrator.h"

namespace sd::graph {
namespace {

/// How many sets of outputs a VariableSpace keeps the buffers for.
constexpr int kKeptExecutions = 8;

Vertex vertexFor(const Node& node) {
  Vertex vertex = {node};
  vertex.inputs.clear();
  for (const std::string& input : node.inputs) {
    if (input.starts_with('^')) {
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

void Graph::addNode(const Node& node) {
  Vertex vertex = inNode(node, [&] { return vertexFor(node); });
  if (definition_.use_count() > 1) definition_ = std::make_shared<Definition>(*definition_);
  definition_->add(std::move(vertex));
}

void Graph::addGradients(const std::vector<Objective>& objectives,
                         const std::vector<Gradient>& gradients) {
  auto extended = std::make_shared<Definition>(*definition_);
  addReversePass(*extended, objectives, gradients);
  definition_ = std::move(extended);
}

void Graph::check(const VariableSpace& variables) const {
  const Definition& graph = *definition_;
  std::vector<int> all(graph.size());
  std::iota(all.begin(), all.end(), 0);

  for (const int index : graph.inRunningOrder(all)) {
    for (const std::string& input : graph[index].inputs) {
      if (graph.find(input).vertex != Port::kVariable) continue;
      requireVariable(variables, input, graph[index].name);
    }
  }
}

void Graph::run(VariableSpace& variables, std::span<const std::string_view> outputs) const {
  std::vector<std::shared_ptr<Execution>>& kept = variables.executions_;
  auto found = std::ranges::find_if(
      kept, [&](const auto& execution) { return execution->serves(*definition_, outputs); });

  if (found == kept.end()) {
    auto execution = std::make_shared<Execution>(definition_, outputs);
    if (std::ssize(kept) == kKeptExecutions) kept.pop_back();
    found = kept.insert(kept.end(), std::move(execution));
  }
  std::rotate(kept.begin(), found, found + 1);
  kept.front()->run(variables);
}

}  // namespace sd::graph
