#include "engine/instructions/node_call.h"

#include <algorithm>

#include "engine/instructions/graph_run.h"
#include "engine/session.h"
#include "errors/message.h"

namespace sd::engine {

NodeCall::NodeCall(ops::DeclarableOp* op, Arguments arguments, std::string node,
                   std::vector<std::string> inputNames, std::vector<int> picks)
    : op_(op),
      arguments_(std::move(arguments)),
      node_(std::move(node)),
      inputNames_(std::move(inputNames)),
      picks_(std::move(picks)),
      passesListsOn_(op != nullptr && op->describe().facts().passesListsOn) {}

std::string_view NodeCall::name() const {
  return op_ != nullptr ? std::string_view(*op_->getOpName()) : "Merge";
}

void NodeCall::run(Operands operands, Session& session) const {
  const std::span<const Input> inputs = operands.inputs.first(inputCount());
  if (std::ranges::any_of(operands.inputs.subspan(inputCount()), &Input::isAbsent)) return;
  if (op_ == nullptr) return merge(inputs, operands.outputs);
  if (std::ranges::any_of(inputs, &Input::isAbsent)) return;

  GraphRun& run = *session.graphRun;
  const auto list = std::ranges::find_if(
      inputs, [&](const Input& input) { return run.listOf(*input.value) != nullptr; });

  if (op_->signature().kind() == ops::OpKind::List || (list != inputs.end() && passesListsOn_)) {
    callOnLists(inputs, operands.outputs, run);
  } else if (list != inputs.end()) {
    fail("'{}' is a list, where an array is needed", inputNames_[list - inputs.begin()]);
  } else {
    callOnArrays(inputs, operands.outputs, session);
  }
  operands.outputs.back() = NDArray();
}

void NodeCall::merge(std::span<const Input> inputs, std::span<Value> outputs) const {
  const auto live = std::ranges::find(inputs, false, &Input::isAbsent);
  if (live == inputs.end()) return;

  requirePicks(1);
  if (!picks_.empty()) outputs[0] = live->take();
  outputs.back() = NDArray::scalar(LongType{live - inputs.begin()});
}

void NodeCall::callOnArrays(std::span<const Input> inputs, std::span<Value> outputs,
                            Session& session) const {
  Context& block = session.block;
  const ClearOnExit clear = {block};
  arguments_.loadInto(block);
  for (int k = 0; k < inputCount(); ++k) block.setInput(k, inputs[k].tensor().view());
  if (op_->execute(&block) != Status::OK) throw Error(block.failure());

  requirePicks(block.outputCount());
  for (std::size_t k = 0; k < picks_.size(); ++k) {
    if (!isSwitch() || picks_[k] == block.branch()) outputs[k] = block.output(picks_[k]).view();
  }

  // Its gradient needs those too that nothing reads.
  GraphRun::Record* record = session.graphRun->recording;
  for (int k = 0; record != nullptr && k < block.outputCount(); ++k) {
    record->outputs.push_back(block.output(k).view());
  }
}

void NodeCall::callOnLists(std::span<const Input> inputs, std::span<Value> outputs,
                           GraphRun& run) const {
  graph::VariableSpace& space = run.listSpace();
  const int id = run.nextNodeId++;

  Context block(id, &space);
  arguments_.loadInto(block);
  for (int k = 0; k < inputCount(); ++k) {
    graph::Variable& variable = space.ensureVariable(-id, k);
    if (NDArrayList* list = run.listOf(*inputs[k].value)) {
      variable.setNDArrayList(list);
    } else {
      variable.hold(inputs[k].tensor().view());
    }
    block.pickInput(-id, k);
  }
  if (op_->execute(&block) != Status::OK) throw Error(block.failure());

  int count = 0;
  while (space.hasVariable(id, count)) ++count;
  requirePicks(count);

  for (std::size_t k = 0; k < picks_.size(); ++k) {
    const graph::Variable& result = *space.getVariable(id, picks_[k]);
    if (result.hasNDArrayList()) {
      outputs[k] = run.handleFor(result.getNDArrayList());
    } else {
      outputs[k] = result.hasNDArray() ? result.getNDArray()->view() : NDArray();
    }
  }
}

void NodeCall::requirePicks(int outputCount) const {
  if (picks_.empty() || picks_.back() < outputCount) return;

  throw NodeError(
      message("node '{}' has no output {}: it has {}", node_, picks_.back(), outputCount));
}

}  // namespace sd::engine
