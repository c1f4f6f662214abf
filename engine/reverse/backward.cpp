#include "engine/reverse/backward.h"

#include <algorithm>

#include "engine/session.h"
#include "ndops/memory_pool.h"
#include "registry/call_checks.h"

namespace sd::engine {
namespace {

using SourceKind = ops::GradientPlan::Source::Kind;

/// A gradient draws what its call drew, and leaves the session's generator where it is.
class Replay {
 public:
  Replay(Context& block, const graph::RandomGenerator& generator)
      : block_(block), present_(block.getRng()) {
    block.setRng(generator);
  }
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;
  ~Replay() { block_.setRng(present_); }

 private:
  Context& block_;
  graph::RandomGenerator present_;
};

}  // namespace

void requireGradientsThrough(const ops::DeclarableOp& forward, const ops::GradientPlan& plan,
                             std::span<const int> outputs) {
  PoolVector<int> taken;
  for (const auto [kind, index] : plan.inputs) {
    if (kind == SourceKind::OutputGradient) taken.push_back(index);
  }
  std::ranges::sort(taken);

  for (const int index : outputs) {
    if (std::ranges::binary_search(taken, index)) continue;

    fail("{} has no gradient through {}", *forward.getOpName(),
         ops::parameterLabel(forward, ops::OpParameter::Kind::Output, index));
  }
}

void Recorded::run(Operands operands, Session& session) const {
  GraphRun& run = *session.graphRun;
  GraphRun::Record& record = run.records[record_];
  record.generator = session.block.getRng();

  run.recording = &record;
  call_->run(operands, session);
  run.recording = nullptr;

  if (call_->asCall() == nullptr) return;
  for (const Value& output : operands.outputs) record.outputs.push_back(output.tensor().view());
}

void Backward::run(Operands operands, Session& session) const {
  const auto gradients = operands.inputs.subspan(task_.inputCount, task_.gradedOutputs.size());
  if (std::ranges::all_of(gradients, &Input::isAbsent)) return;

  GraphRun::Record& record = session.graphRun->records[task_.record];
  const ops::GradientPlan& plan = planFor(record);
  for (const int k : task_.unservedInputs) {
    if (!isFloat(operands.inputs[k].tensor().dataType())) continue;

    fail("{} has no gradient for {}", *task_.forward->getOpName(),
         ops::parameterLabel(*task_.forward, ops::OpParameter::Kind::Input, k));
  }

  Context& block = session.block;
  const ClearOnExit clear = {block};
  task_.arguments.loadInto(block);
  for (int slot = 0; slot < std::ssize(plan.inputs); ++slot) {
    const auto [kind, index] = plan.inputs[slot];
    block.setInput(slot, kind == SourceKind::Input    ? operands.inputs[index].tensor().view()
                         : kind == SourceKind::Output ? record.outputs[index].view()
                                                      : gradientOf(index, gradients, record));
  }

  const Replay replay(block, record.generator);
  if (plan.op->execute(&block) != Status::OK) throw Error(block.failure());
  for (std::size_t k = 0; k < task_.picks.size(); ++k) {
    operands.outputs[k] = block.output(task_.picks[k]).view();
  }
}

const ops::GradientPlan& Backward::planFor(GraphRun::Record& record) const {
  const int outputCount = static_cast<int>(record.outputs.size());
  if (!record.plan || record.plannedOutputCount != outputCount) {
    record.plan = ops::planGradient(*task_.forward, task_.inputCount, outputCount);
    record.plannedOutputCount = outputCount;
  }
  requireGradientsThrough(*task_.forward, *record.plan, task_.gradedOutputs);
  return *record.plan;
}

NDArray Backward::gradientOf(int output, std::span<const Input> gradients,
                             const GraphRun::Record& record) const {
  const std::vector<int>& graded = task_.gradedOutputs;
  const auto found = std::ranges::lower_bound(graded, output);
  const bool isLive =
      found != graded.end() && *found == output && !gradients[found - graded.begin()].isAbsent();
  return isLive ? gradients[found - graded.begin()].tensor().view() : record.outputs[output].like();
}

}  // namespace sd::engine
