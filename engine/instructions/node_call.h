#pragma once

#include <string>
#include <vector>

#include "engine/instructions/call.h"

namespace sd::engine {

struct GraphRun;

/// A graph's node that is more than a function of arrays to one array, and that no pass looks into.
/// A value on a branch that a Switch did not take is absent, or *dead*, and so is all that a node
/// gives that reads or waits for one.
///
/// The inputs are the op's, and then the tokens of the nodes that it waits for. The outputs are
/// those of the op that are picked, and then its own token. That of a Merge holds the number of the
/// input that it chose.
class NodeCall final : public Instruction {
 public:
  /// `op` is null for Merge.
  NodeCall(ops::DeclarableOp* op, Arguments arguments, std::string node,
           std::vector<std::string> inputNames, std::vector<int> picks);

  std::string_view name() const override;
  void run(Operands operands, Session& session) const override;

  ops::DeclarableOp* op() const { return op_; }
  const Arguments& arguments() const { return arguments_; }
  int inputCount() const { return static_cast<int>(inputNames_.size()); }

  /// In rising order.
  const std::vector<int>& picks() const { return picks_; }

  bool isSwitch() const { return op_ != nullptr && op_->signature().isDivergent(); }

 private:
  void merge(std::span<const Input> inputs, std::span<Value> outputs) const;
  void callOnArrays(std::span<const Input> inputs, std::span<Value> outputs,
                    Session& session) const;
  void callOnLists(std::span<const Input> inputs, std::span<Value> outputs, GraphRun& run) const;
  void requirePicks(int outputCount) const;

  ops::DeclarableOp* op_;
  Arguments arguments_;
  std::string node_;
  std::vector<std::string> inputNames_;
  std::vector<int> picks_;
  bool passesListsOn_;
};

}  // namespace sd::engine
