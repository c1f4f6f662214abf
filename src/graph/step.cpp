#include "graph/step.h"

#include <algorithm>
#include <utility>

#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "registry/call_checks.h"

namespace sd::graph {
namespace {

using PlanSource = ops::GradientPlan::Source;

void setArguments(Context& block, const Node& node) {
  block.setTArguments(node.floats);
  block.setIArguments(node.ints);
  block.setBArguments(node.bools);
  block.setDArguments(node.dtypes);
}

void executeOrThrow(ops::DeclarableOp& op, Context& block) {
  if (op.execute(&block) != Status::OK) throw Error(block.failure());
}

}  // namespace

Step::Step(const Vertex& vertex, std::vector<Source> inputs, std::vector<const Step*> after)
    : vertex_(&vertex), inputs_(std::move(inputs)), after_(std::move(after)) {
  setArguments(block_, vertex);
}

Step::Step(std::string variable) : variable_(std::move(variable)) {}

void Step::run(const VariableSpace& variables, RunState& state) {
  hasRun_ = false;
  choice_.reset();

  if (vertex_ == nullptr) {
    read(variables, state);
  } else {
    inNode(*vertex_, [&] { dispatch(state); });
  }
}

Value* Step::output(int index) {
  if (!hasRun_) return nullptr;
  if (vertex_ != nullptr && vertex_->role == Role::Unmerge) {
    return index == choice_ ? outputs_.data() : nullptr;
  }

  if (index >= std::ssize(outputs_)) {
    fail("node '{}' has no output {}: it has {}", vertex_->name, index, outputs_.size());
  }
  const bool isBranchNotTaken = choice_ && vertex_->role == Role::Call && index != choice_;
  return isBranchNotTaken ? nullptr : &outputs_[index];
}

void Step::release() {
  outputs_.clear();
  block_.clearFastPath();
}

void Step::read(const VariableSpace& variables, RunState& state) {
  const Variable& variable = *variables.getVariable(variable_);
  if (variable.hasNDArrayList()) {
    // List ops change their lists, and a run leaves its inputs alone.
    auto* copy = new NDArrayList(*variable.getNDArrayList());
    state.listSpace().trackList(copy);
    give({}, copy);
  } else {
    require(variable.hasNDArray(), "the variable '{}' holds no array", variable_);
    give(variable.getNDArray()->view());
  }
}

void Step::dispatch(RunState& state) {
  const bool isHeldBack = !std::ranges::all_of(after_, &Step::hasRun_);
  switch (vertex_->role) {
    case Role::Call:
      if (!isHeldBack && hasLiveInputs()) call(state);
      break;
    case Role::Merge:
      if (!isHeldBack) merge();
      break;
    case Role::Seed:
      if (hasLiveInputs()) seed();
      break;
    case Role::Unmerge:
      if (hasLiveInputs()) {
        choice_ = inputs_[0].step->choice_;
        give(inputArray(1).view());
      }
      break;
    case Role::Backward: backward(); break;
    case Role::Sum: sum(); break;
    case Role::GradientOrZeros: gradientOrZeros(); break;
    case Role::Barrier: break;
  }
}

void Step::call(RunState& state) {
  ops::DeclarableOp& op = *vertex_->declared;
  if (op.signature().kind() == ops::OpKind::List || passesListOn()) return callOnLists(state);

  for (int k = 0; k < inputCount(); ++k) block_.setInputArray(k, &inputArray(k));
  generatorAtStart_ = state.generator;
  block_.setRng(state.generator);
  execute(op);

  state.generator = block_.getRng();
  if (op.signature().isDivergent()) choice_ = block_.branch();
}

bool Step::passesListOn() {
  for (int k = 0; k < inputCount(); ++k) {
    if (input(k)->list != nullptr) return vertex_->declared->describe().facts().passesListsOn;
  }
  return false;
}

void Step::callOnLists(RunState& state) {
  VariableSpace& space = state.listSpace();
  const int id = state.nextNodeId++;

  Context block(id, &space);
  setArguments(block, *vertex_);
  for (int k = 0; k < inputCount(); ++k) {
    Variable& variable = space.ensureVariable(-id, k);
    if (input(k)->list != nullptr) {
      variable.setNDArrayList(input(k)->list);
    } else {
      variable.hold(input(k)->array.view());
    }
    block.pickInput(-id, k);
  }
  executeOrThrow(*vertex_->declared, block);

  hasRun_ = true;
  for (int k = 0; space.hasVariable(id, k); ++k) {
    const Variable& result = *space.getVariable(id, k);
    give(result.hasNDArray() ? result.getNDArray()->view() : NDArray(), result.getNDArrayList());
  }
}

void Step::backward() {
  Step& forward = *inputs_[0].step;
  const int firstGradient = 1 + forward.inputCount();
  const std::vector<int>& graded = vertex_->gradedOutputs;

  bool isReached = false;
  for (int k = firstGradient; k < inputCount(); ++k) isReached = isReached || input(k) != nullptr;
  if (!forward.hasRun_ || !isReached) return;

  planBackward(forward);
  for (const int k : vertex_->unservedInputs) {
    if (!isFloat(inputArray(1 + k).dataType())) continue;

    fail("{} has no gradient for {}", *vertex_->declared->getOpName(),
         ops::parameterLabel(*vertex_->declared, ops::OpParameter::Kind::Input, k));
  }

  for (int slot = 0; slot < std::ssize(plan_->inputs); ++slot) {
    const auto [kind, index] = plan_->inputs[slot];
    if (kind == PlanSource::Kind::Input) {
      block_.setInputArray(slot, &inputArray(1 + index));
    } else if (kind == PlanSource::Kind::Output) {
      block_.setInputArray(slot, &forward.output(index)->array);
    } else {
      const auto found = std::ranges::lower_bound(graded, index);
      const int position = firstGradient + static_cast<int>(found - graded.begin());
      if (found != graded.end() && *found == index && input(position) != nullptr) {
        block_.setInputArray(slot, &inputArray(position));
      } else {
        block_.setInput(slot, forward.output(index)->array.like());
      }
    }
  }
  block_.setRng(forward.generatorAtStart_);
  execute(*plan_->op);
}

// Not done when the graph is built, since the number of an op's outputs can depend on shapes.
void Step::planBackward(const Step& forward) {
  const int outputCount = static_cast<int>(forward.outputs_.size());
  if (plan_ && plannedOutputCount_ == outputCount) return;

  ops::GradientPlan plan = ops::planGradient(*vertex_->declared, forward.inputCount(), outputCount);
  std::vector<bool> isTaken(outputCount);
  for (const auto [kind, index] : plan.inputs) {
    if (kind == PlanSource::Kind::OutputGradient) isTaken[index] = true;
  }
  for (const int index : vertex_->gradedOutputs) {
    if (index < outputCount && isTaken[index]) continue;

    fail("{} has no gradient through {}", *vertex_->declared->getOpName(),
         ops::parameterLabel(*vertex_->declared, ops::OpParameter::Kind::Output, index));
  }

  plan_ = std::move(plan);
  plannedOutputCount_ = outputCount;
}

void Step::merge() {
  for (int k = 0; k < inputCount() && !hasRun_; ++k) {
    if (const Value* value = input(k)) {
      choice_ = k;
      give(value->array.view(), value->list);
    }
  }
}

void Step::seed() {
  const NDArray& value = inputArray(0);
  require(isFloat(value.dataType()), "only floats can be differentiated, got {}", value.dataType());

  NDArray weights = value.ulike();
  if (inputCount() == 1) {
    weights.assign(1);
  } else {
    require(inputArray(1).isSameShape(value), "the weights must have shape {}, got {}",
            value.dims(), inputArray(1).dims());
    weights.assign(inputArray(1));
  }
  give(std::move(weights));
}

void Step::sum() {
  std::optional<NDArray> total;
  for (int k = 0; k < inputCount(); ++k) {
    if (input(k) == nullptr) continue;

    if (total) {
      NDArray next = total->ulike();
      kernels::map(formula::add, {*total, inputArray(k)}, {next});
      total = std::move(next);
    } else {
      total = inputArray(k).view();
    }
  }
  if (total) give(std::move(*total));
}

void Step::gradientOrZeros() {
  if (input(0) == nullptr) return;

  const NDArray& value = inputArray(0);
  require(isFloat(value.dataType()), "'{}' must be a float array to have a gradient, got {}",
          vertex_->inputs[0], value.dataType());
  give(inputCount() > 1 && input(1) != nullptr ? inputArray(1).view() : value.like());
}

NDArray& Step::inputArray(int index) {
  Value& value = *input(index);
  require(value.list == nullptr, "'{}' is a list, where an array is needed",
          vertex_->inputs[index]);
  return value.array;
}

bool Step::hasLiveInputs() {
  for (int k = 0; k < inputCount(); ++k) {
    if (input(k) == nullptr) return false;
  }
  return true;
}

void Step::execute(ops::DeclarableOp& op) {
  executeOrThrow(op, block_);

  hasRun_ = true;
  for (int k = 0; k < block_.outputCount(); ++k) give(block_.output(k).view());
  block_.clearFastPath();
}

void Step::give(NDArray array, NDArrayList* list) {
  outputs_.push_back({std::move(array), list});
  hasRun_ = true;
}

}  // namespace sd::graph
