#include "graph/execution.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

namespace sd::graph {

void requireVariable(const VariableSpace& variables, const std::string& name,
                     const std::string& reader) {
  if (variables.hasVariable(name)) return;

  require(!reader.empty(), "the output '{}' is neither a node nor a variable", name);
  fail("node '{}': the input '{}' is neither a node nor a variable", reader, name);
}

Execution::Execution(std::shared_ptr<const Definition> graph,
                     std::span<const std::string_view> outputs)
    : graph_(std::move(graph)), requested_(outputs.begin(), outputs.end()) {
  std::vector<Step*> stepOfVertex(graph_->size());
  std::map<std::string, Step*> stepOfVariable;

  const auto sourceOf = [&](const std::string& value, const std::string& reader) -> Step::Source {
    const Port port = graph_->find(value);
    if (port.vertex != Port::kVariable) return {stepOfVertex[port.vertex], port.output};

    Step*& step = stepOfVariable[value];
    if (step == nullptr) {
      step = &schedule_.emplace_back(value).step;
      variables_.emplace_back(value, reader);
    }
    return {step, 0};
  };

  std::vector<int> roots;
  for (const std::string& name : requested_) roots.push_back(graph_->find(name).vertex);

  std::unordered_map<Step*, Scheduled*> lastUser;
  for (const int index : graph_->inRunningOrder(roots)) {
    const Vertex& vertex = (*graph_)[index];
    std::vector<Step::Source> inputs;
    std::vector<const Step*> after;
    for (const std::string& input : vertex.inputs) inputs.push_back(sourceOf(input, vertex.name));
    for (const std::string& node : vertex.after) after.push_back(sourceOf(node, vertex.name).step);

    Scheduled& scheduled = schedule_.emplace_back(vertex, inputs, after);
    stepOfVertex[index] = &scheduled.step;
    for (const Step::Source& input : inputs) lastUser[input.step] = &scheduled;
  }

  for (const std::string& name : requested_) {
    if (graph_->find(name).vertex == Port::kVariable) {
      variables_.emplace_back(name, "");
    } else {
      results_.push_back({name, sourceOf(name, "")});
      lastUser.erase(results_.back().source.step);
    }
  }

  // In the schedule's order, so that buffers are reused in the same way in every process.
  for (Scheduled& scheduled : schedule_) {
    const auto user = lastUser.find(&scheduled.step);
    if (user != lastUser.end()) user->second->lastUsed.push_back(&scheduled.step);
  }
}

bool Execution::serves(const Definition& graph, std::span<const std::string_view> outputs) const {
  return &graph == graph_.get() && std::ranges::equal(requested_, outputs);
}

void Execution::run(VariableSpace& variables) {
  for (const auto& [name, reader] : variables_) requireVariable(variables, name, reader);

  const PrivatePool::Use use(pool_);
  const auto releaseSteps = [&] {
    for (Scheduled& scheduled : schedule_) scheduled.step.release();
  };

  try {
    runSteps(variables);
  } catch (...) {
    releaseSteps();
    for (const Result& result : results_) variables.ensureVariable(result.name).setNDArray(nullptr);
    throw;
  }
  releaseSteps();
}

void Execution::runSteps(VariableSpace& variables) {
  // The last run's results are buffers for this one, unless the caller still holds them.
  for (const Result& result : results_) variables.putVariable(result.name, NDArray());

  RunState state = {variables.randomGenerator()};
  for (Scheduled& scheduled : schedule_) {
    scheduled.step.run(variables, state);
    for (Step* spent : scheduled.lastUsed) spent->release();
  }
  for (Result& result : results_) publish(result, variables);
}

void Execution::publish(Result& result, VariableSpace& variables) {
  Variable& variable = variables.ensureVariable(result.name);
  const Value* value = result.source.step->output(result.source.output);

  if (value == nullptr) {
    variable.setNDArray(nullptr);
  } else if (value->list == nullptr) {
    variable.hold(value->array.view());
  } else {
    if (result.list == nullptr) {
      result.list = new NDArrayList;
      variables.trackList(result.list);
    }
    *result.list = NDArrayList(*value->list);
    variable.setNDArrayList(result.list);
  }
}

}  // namespace sd::graph
