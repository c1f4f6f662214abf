#include "graph/execution.h"

#include <algorithm>
#include <utility>

#include "engine/ports.h"
#include "ndops/memory_pool.h"

namespace sd::graph {
namespace {

using engine::Value;

bool isFileInput(const Definition& graph, const Port& port) {
  return port.kind == Port::Kind::FileValue &&
         std::ranges::count(graph.file()->graph.inputs, port.index) > 0;
}

}  // namespace

void requireVariable(const VariableSpace& variables, const std::string& name,
                     const std::string& reader) {
  if (variables.hasVariable(name)) return;

  require(!reader.empty(), "the output '{}' is neither a node nor a variable", name);
  fail("node '{}': the input '{}' is neither a node nor a variable", reader, name);
}

void requireFileInput(const VariableSpace& variables, const ModelPort& port) {
  require(port.isOptional || arrayIn(variables, port.name) != nullptr, "the input '{}' is missing",
          port.name);
}

Execution::Execution(const Definition& graph, std::span<const std::string_view> outputs,
                     const VariableSpace& variables)
    : revision_(graph.revision()), requested_(outputs.begin(), outputs.end()) {
  std::vector<std::string> computed;
  for (const std::string& name : requested_) {
    const Port port = graph.find(name);
    if (port.kind == Port::Kind::Variable || isFileInput(graph, port)) {
      requestedVariables_.push_back(name);
    } else {
      computed.push_back(name);
      results_.push_back({name, port.kind == Port::Kind::Weight});
    }
  }

  LoweredGraph lowered = lower(graph, computed, variables);

  // A graph hands out no growing caches: its results are dense.
  engine::Passes().specialise(lowered.graph, engine::Passes::Level::Subgraph);
  program_.emplace(lowered.graph);

  feeds_ = std::move(lowered.feeds);
  frozen_ = std::move(lowered.frozen);
  unpacked_.resize(feeds_.size());
  run_.records.resize(lowered.recordCount);
  session_.graphRun = &run_;
  session_.keepsEagerLayouts = graph.file() == nullptr;
}

bool Execution::serves(const Definition& graph, std::span<const std::string_view> outputs) const {
  return graph.revision() == revision_ && std::ranges::equal(requested_, outputs);
}

bool Execution::isCurrent(const Definition& graph, const VariableSpace& variables) const {
  const auto isStillFrozen = [&](const FrozenWeight& frozen) {
    const Weight& weight = graph.weights()[frozen.weight];
    return weight.value == frozen.value.lock() && standInFor(weight, variables) == nullptr;
  };
  const auto isStillAlike = [&](const Feed& feed) {
    if (feed.weight < 0) return feed.isList == holdsList(variables, feed.name);

    const Weight& weight = graph.weights()[feed.weight];
    const NDArray* standIn = standInFor(weight, variables);
    const Shape& shape = standIn != nullptr ? standIn->shape() : weight.value->shape();
    return shape.dataType() == feed.shape.dataType() && shape.hasSameDims(feed.shape);
  };
  return std::ranges::all_of(frozen_, isStillFrozen) && std::ranges::all_of(feeds_, isStillAlike);
}

void Execution::run(const Definition& graph, VariableSpace& variables) {
  requireVariables(graph, variables);

  const PrivatePool::Use use(session_.pool);
  const auto finish = [&] {
    variables.randomGenerator() = session_.block.getRng();
    run_.finish();
  };

  session_.block.setRng(variables.randomGenerator());
  try {
    runProgram(graph, variables);
  } catch (...) {
    finish();
    for (const Result& result : results_) {
      if (!result.isWeight) variables.ensureVariable(result.name).setNDArray(nullptr);
    }
    throw;
  }
  finish();
}

void Execution::requireVariables(const Definition& graph, const VariableSpace& variables) const {
  for (int k = 0; k < std::ssize(feeds_); ++k) {
    const Feed& feed = feeds_[k];
    if (!program_->needs(k) || feed.weight >= 0) continue;

    if (feed.fileInput >= 0) {
      requireFileInput(variables, graph.file()->inputs[feed.fileInput]);
    } else {
      requireVariable(variables, feed.name, feed.reader);
    }
  }
  for (const std::string& name : requestedVariables_) requireVariable(variables, name, "");
}

void Execution::runProgram(const Definition& graph, VariableSpace& variables) {
  // The last run's results are buffers for this one, unless the caller still holds them.
  for (const Result& result : results_) {
    if (!result.isWeight) variables.putVariable(result.name, NDArray());
  }

  PoolVector<Value> inputs(feeds_.size());
  for (int k = 0; k < std::ssize(feeds_); ++k) {
    if (program_->needs(k)) inputs[k] = read(k, graph, variables);
  }

  PoolVector<Value> outputs(results_.size());
  program_->run(inputs, outputs, session_);
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    publish(results_[k], std::move(outputs[k]), variables);
  }
}

Value Execution::read(int input, const Definition& graph, const VariableSpace& variables) {
  const Feed& feed = feeds_[input];
  if (feed.weight >= 0) {
    const Weight& weight = graph.weights()[feed.weight];
    const NDArray* standIn = standInFor(weight, variables);
    return standIn != nullptr ? standIn->view() : readWeight(input, weight);
  }

  if (feed.isList) {
    // List ops change their lists, and a run leaves its inputs alone.
    auto* copy = new NDArrayList(*variables.getVariable(feed.name)->getNDArrayList());
    run_.listSpace().trackList(copy);
    return run_.handleFor(copy);
  }

  const NDArray* array = arrayIn(variables, feed.name);
  require(array != nullptr || feed.fileInput >= 0, "the variable '{}' holds no array", feed.name);
  Value value = array != nullptr ? array->view() : Value();
  if (feed.fileInput >= 0) engine::checkInput(graph.file()->inputs[feed.fileInput], value);
  return value;
}

Value Execution::readWeight(int input, const Weight& weight) {
  Unpacked& unpacked = unpacked_[input];
  if (!weight.value->isPacked()) {
    unpacked = {};
    return weight.value->value()->view();
  }

  if (unpacked.source.lock() != weight.value) unpacked = {weight.value, weight.value->value()};
  return unpacked.value->view();
}

void Execution::publish(Result& result, Value value, VariableSpace& variables) const {
  Variable& variable = variables.ensureVariable(result.name);
  if (value.kind() == Value::Kind::Absent) return variable.setNDArray(nullptr);

  if (const NDArrayList* list = run_.listOf(value)) {
    if (result.list == nullptr) {
      result.list = new NDArrayList;
      variables.trackList(result.list);
    }
    *result.list = NDArrayList(*list);
    return variable.setNDArrayList(result.list);
  }

  // One that the caller gave in a weight's place stays.
  if (result.isWeight && variable.hasNDArray()) return;

  const NDArray& array = value.tensor();
  const char order = session_.keepsEagerLayouts ? array.ordering() : 'c';
  const bool isOwned = array.dataBuffer().use_count() <= 1 && array.shape().isContiguous() &&
                       array.ordering() == order;
  variable.hold(isOwned || array.shape().isShapeless() ? array.view() : array.dup(order));
  if (result.isWeight) result.memory = variable.getNDArray()->dataBuffer();
}

void Execution::withdrawWeights(VariableSpace& variables) const {
  for (const Result& result : results_) {
    const NDArray* array = result.isWeight ? arrayIn(variables, result.name) : nullptr;
    if (array != nullptr && array->dataBuffer() == result.memory.lock()) {
      variables.getVariable(result.name)->setNDArray(nullptr);
    }
  }
}

}  // namespace sd::graph
