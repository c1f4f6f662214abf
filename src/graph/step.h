#pragma once

#include <optional>
#include <vector>

#include "graph/definition.h"
#include "ndops/gradient_plan.h"

namespace sd::graph {

/// An array, or else a list.
struct Value {
  NDArray array;
  NDArrayList* list = nullptr;
};

/// What the steps of one run share.
struct RunState {
  RandomGenerator& generator;

  /// Owns the run's lists. It is made when the first one is needed.
  std::optional<VariableSpace> lists = {};
  int nextNodeId = 1;

  VariableSpace& listSpace() { return lists ? *lists : lists.emplace(); }
};

/// One vertex, or one variable that is read, with what it keeps from run to run.
class Step {
 public:
  struct Source {
    Step* step;
    int output;
  };

  /// `vertex` must outlive the step.
  Step(const Vertex& vertex, std::vector<Source> inputs, std::vector<const Step*> after);
  explicit Step(std::string variable);

  void run(const VariableSpace& variables, RunState& state);

  /// Null if the value is dead. Throws if the step ran but has no such output.
  Value* output(int index);

  /// Lets go of the outputs' memory.
  void release();

 private:
  void read(const VariableSpace& variables, RunState& state);
  void dispatch(RunState& state);
  void call(RunState& state);
  bool passesListOn();
  void callOnLists(RunState& state);
  void backward();
  void planBackward(const Step& forward);
  void merge();
  void seed();
  void sum();
  void gradientOrZeros();

  Value* input(int index) { return inputs_[index].step->output(inputs_[index].output); }
  NDArray& inputArray(int index);
  int inputCount() const { return static_cast<int>(inputs_.size()); }
  bool hasLiveInputs();
  void execute(ops::DeclarableOp& op);
  void give(NDArray array, NDArrayList* list = nullptr);

  const Vertex* vertex_ = nullptr;
  std::string variable_;
  std::vector<Source> inputs_;
  std::vector<const Step*> after_;

  std::vector<Value> outputs_;
  bool hasRun_ = false;

  /// The one live output of a Switch or an Unmerge, or the input that a Merge chose.
  std::optional<int> choice_;

  Context block_;

  /// The generator as the op found it, which its gradient gets too: dropout needs the same mask.
  RandomGenerator generatorAtStart_;

  std::optional<ops::GradientPlan> plan_;
  int plannedOutputCount_ = 0;
};

}  // namespace sd::graph
