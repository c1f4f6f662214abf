// The gradient of a call that only a run can plan: its outputs may be any in number, it may draw,
// its gradients may be dead, or an input that gets no gradient may turn out to be a float.
#pragma once

#include "engine/instructions/call.h"
#include "engine/instructions/graph_run.h"

namespace sd::engine {

/// Runs a Call or a NodeCall, and fills one of the run's records.
class Recorded final : public Instruction {
 public:
  Recorded(std::shared_ptr<const Instruction> call, int record)
      : call_(std::move(call)), record_(record) {}

  std::string_view name() const override { return call_->name(); }
  void run(Operands operands, Session& session) const override;

 private:
  std::shared_ptr<const Instruction> call_;
  int record_;
};

/// The inputs are those of the recorded call, the gradients of its graded outputs, and any of its
/// outputs, so that it runs. The outputs are the picked ones of the gradient op, and a token.
class Backward final : public Instruction {
 public:
  struct Task {
    ops::DeclarableOp* forward;
    Arguments arguments;
    int inputCount;
    int record;

    /// In rising order.
    std::vector<int> gradedOutputs = {};

    /// Inputs on the way to a wanted value for which the op has no gradient. That is right for
    /// indices and shapes, but would be a silent error for floats.
    std::vector<int> unservedInputs = {};
    std::vector<int> picks = {};
  };

  explicit Backward(Task task) : task_(std::move(task)) {}

  std::string_view name() const override { return "backward"; }
  void run(Operands operands, Session& session) const override;

 private:
  const ops::GradientPlan& planFor(GraphRun::Record& record) const;
  NDArray gradientOf(int output, std::span<const Input> gradients,
                     const GraphRun::Record& record) const;

  Task task_;
};

/// Throws unless `plan` takes the gradients of all these outputs.
void requireGradientsThrough(const ops::DeclarableOp& forward, const ops::GradientPlan& plan,
                             std::span<const int> outputs);

}  // namespace sd::engine
