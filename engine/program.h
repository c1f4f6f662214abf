#pragma once

#include <span>
#include <vector>

#include "engine/graph.h"

namespace sd::engine {

/// The steps that the outputs of a graph need, and their memory plan: a value lives in a slot from
/// its step to its last use, when its buffer goes to the step itself or back to the session's pool.
/// Nothing in the plan depends on shapes, so a new shape costs nothing.
class Program {
 public:
  explicit Program(const Graph& graph);

  /// Whether the outputs depend on the input at this position.
  bool needs(int input) const { return isInputNeeded_[input]; }

  /// `inputs` are the graph's, and are used up.
  void run(std::span<Value> inputs, std::span<Value> outputs, Session& session,
           std::vector<NodeTime>* times = nullptr) const;

 private:
  static constexpr int kNoSlot = -1;

  /// A slot, or else a constant.
  struct Place {
    int slot = kNoSlot;
    std::shared_ptr<const Value> constant = {};
    bool isLastUse = false;
  };

  struct Step {
    std::shared_ptr<const Instruction> instruction;
    std::shared_ptr<const Origin> origin;
    std::vector<Place> inputs;

    /// kNoSlot for an output that nothing reads.
    std::vector<int> outputSlots;
    std::vector<int> releasedSlots;
  };

  class Planner;

  static Input inputAt(const Place& place, std::span<Value> slots);
  static void runStep(const Step& step, Operands operands, Session& session);

  std::vector<Step> steps_;
  std::vector<Place> results_;
  std::vector<bool> isInputNeeded_;
  int slotCount_ = 0;
};

}  // namespace sd::engine
