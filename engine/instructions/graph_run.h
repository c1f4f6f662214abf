#pragma once

#include <map>
#include <optional>
#include <vector>

#include "engine/instructions/instruction.h"
#include "ndops/gradient_plan.h"
#include "ndops/variable_space.h"

namespace sd::engine {

/// What a graph's run needs beyond the values of its program.
struct GraphRun {
  /// What a call leaves for its gradient.
  struct Record {
    /// As the op found it: dropout's gradient needs the same mask.
    graph::RandomGenerator generator;
    std::vector<NDArray> outputs;

    /// Kept from run to run, for as long as the number of outputs stays.
    std::optional<ops::GradientPlan> plan;
    int plannedOutputCount = 0;
  };

  /// Owns the run's lists.
  graph::VariableSpace& listSpace() { return space ? *space : space.emplace(); }

  /// Array lists are changed in place, so what flows between nodes only stands for one.
  Value handleFor(NDArrayList* list) {
    NDArray handle = NDArray::scalar(false);
    lists[handle.bytes()] = {handle.view(), list};
    return handle;
  }

  /// Null unless the value is such a handle.
  NDArrayList* listOf(const Value& value) const {
    if (value.kind() != Value::Kind::Tensor) return nullptr;

    const auto found = lists.find(value.tensor().bytes());
    return found != lists.end() ? found->second.second : nullptr;
  }

  void finish() {
    for (Record& record : records) record.outputs.clear();
    recording = nullptr;
    lists.clear();
    space.reset();
    nextNodeId = 1;
  }

  std::vector<Record> records;

  /// That of the call that is running, if it has one.
  Record* recording = nullptr;

  std::optional<graph::VariableSpace> space;
  std::map<const std::byte*, std::pair<NDArray, NDArrayList*>> lists;
  int nextNodeId = 1;
};

}  // namespace sd::engine
