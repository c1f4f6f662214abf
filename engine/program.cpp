#include "engine/program.h"

#include <algorithm>
#include <chrono>

#include "errors/message.h"
#include "ndops/memory_pool.h"

namespace sd::engine {

class Program::Planner {
 public:
  explicit Planner(const Graph& graph)
      : graph_(graph), uses_(graph.values.size()), slots_(graph.values.size(), kNoSlot) {}

  /// In running order. It counts the uses of each value too.
  std::vector<const Node*> nodesFor(std::span<const ValueId> outputs) {
    countUses(outputs);

    std::vector<const Node*> needed;
    for (auto node = graph_.nodes.rbegin(); node != graph_.nodes.rend(); ++node) {
      if (std::ranges::none_of(node->outputs, [&](ValueId id) { return isUsed(id); })) continue;

      needed.push_back(&*node);
      countUses(node->inputs);
    }
    std::ranges::reverse(needed);
    return needed;
  }

  bool isUsed(ValueId id) const { return uses_[id] > 0; }
  int slotCount() const { return slotCount_; }

  int define(ValueId id) {
    if (freeSlots_.empty()) freeSlots_.push_back(slotCount_++);
    slots_[id] = freeSlots_.back();
    freeSlots_.pop_back();
    return slots_[id];
  }

  Place use(ValueId id) {
    if (id == kAbsent) return {};
    if (const auto& constant = graph_.values[id].constant) return {.constant = constant->value()};
    return {.slot = slots_[id], .isLastUse = --uses_[id] == 0};
  }

  Step stepFor(const Node& node) {
    Step step = {node.instruction, node.origin, {}, {}, {}};
    const std::vector<int> usesBefore = usesOf(node.inputs);
    for (std::size_t k = 0; k < node.inputs.size(); ++k) {
      Place place = use(node.inputs[k]);
      if (place.isLastUse) step.releasedSlots.push_back(place.slot);

      // A value that the step reads twice must stay whole while it runs.
      place.isLastUse = place.isLastUse && usesBefore[k] == 1;
      step.inputs.push_back(std::move(place));
    }

    freeSlots_.insert(freeSlots_.end(), step.releasedSlots.begin(), step.releasedSlots.end());
    for (const ValueId id : node.outputs)
      step.outputSlots.push_back(isUsed(id) ? define(id) : kNoSlot);
    return step;
  }

 private:
  void countUses(std::span<const ValueId> ids) {
    for (const ValueId id : ids) {
      if (id != kAbsent && !graph_.values[id].constant) ++uses_[id];
    }
  }

  std::vector<int> usesOf(std::span<const ValueId> ids) const {
    std::vector<int> uses;
    for (const ValueId id : ids) uses.push_back(id != kAbsent ? uses_[id] : 0);
    return uses;
  }

  const Graph& graph_;
  std::vector<int> uses_;
  std::vector<int> slots_;
  std::vector<int> freeSlots_;
  int slotCount_ = 0;
};

Program::Program(const Graph& graph) {
  Planner planner(graph);
  const std::vector<const Node*> nodes = planner.nodesFor(graph.outputs);

  // The inputs take the first slots, in their order.
  for (const ValueId id : graph.inputs) {
    planner.define(id);
    isInputNeeded_.push_back(planner.isUsed(id));
  }

  for (const Node* node : nodes) steps_.push_back(planner.stepFor(*node));
  for (const ValueId id : graph.outputs) results_.push_back(planner.use(id));
  slotCount_ = planner.slotCount();
}

Input Program::inputAt(const Place& place, std::span<Value> slots) {
  static const Value absent;
  if (place.slot == kNoSlot) return {place.constant ? place.constant.get() : &absent, nullptr};
  return {&slots[place.slot], place.isLastUse ? &slots[place.slot] : nullptr};
}

void Program::runStep(const Step& step, Operands operands, Session& session) {
  const auto refuse = [&](const char* reason) {
    if (step.origin->onnxOperator.empty()) fail("node '{}': {}", step.origin->name, reason);

    constexpr std::size_t kMostListed = 8;
    std::string inputs;
    for (const Input& input :
         operands.inputs.first(std::min(operands.inputs.size(), kMostListed))) {
      if (!input.isAbsent()) inputs += (inputs.empty() ? " on " : ", ") + input.value->text();
    }
    fail("node '{}' ({}){}: {}", step.origin->name, step.origin->onnxOperator, inputs, reason);
  };

  try {
    step.instruction->run(operands, session);
  } catch (const NodeError& error) {
    throw Error(error.what());
  } catch (const Error& error) {
    refuse(error.what());
  }
}

void Program::run(std::span<Value> inputs, std::span<Value> outputs, Session& session,
                  std::vector<NodeTime>* times) const {
  using Clock = std::chrono::steady_clock;
  PoolVector<Value> slots(slotCount_);
  std::ranges::move(inputs, slots.begin());

  PoolVector<Input> stepInputs;
  PoolVector<Value> stepOutputs;
  for (const Step& step : steps_) {
    const Clock::time_point start = times != nullptr ? Clock::now() : Clock::time_point();
    stepInputs.clear();
    for (const Place& place : step.inputs) stepInputs.push_back(inputAt(place, slots));
    if (stepOutputs.size() < step.outputSlots.size()) stepOutputs.resize(step.outputSlots.size());

    runStep(step, {stepInputs, std::span(stepOutputs).first(step.outputSlots.size())}, session);

    for (const int slot : step.releasedSlots) slots[slot] = Value();
    for (std::size_t k = 0; k < step.outputSlots.size(); ++k) {
      Value output = std::move(stepOutputs[k]);
      if (step.outputSlots[k] != kNoSlot) slots[step.outputSlots[k]] = std::move(output);
    }
    if (times != nullptr) {
      times->push_back({step.origin->name, step.origin->onnxOperator,
                        std::string(step.instruction->name()),
                        std::chrono::duration<double>(Clock::now() - start).count()});
    }
  }

  for (std::size_t k = 0; k < results_.size(); ++k) outputs[k] = inputAt(results_[k], slots).take();
}

}  // namespace sd::engine
