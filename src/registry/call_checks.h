// The counts and dtypes that a call must have before its op sees it, and the words for a refusal.
#pragma once

#include <string>

#include "ndops/declarable_op.h"

namespace sd::ops {

std::string whyCountsAreWrong(const DeclarableOp& op, const Context& block);
std::string whyInputTypeIsWrong(const DeclarableOp& op, const Context& block, int index);
std::string whyOutputTypeIsWrong(const DeclarableOp& op, const Context& block, int index);

/// Such as "input 1 (grad)", with the name from the op's description if it has one.
std::string parameterLabel(const DeclarableOp& op, OpParameter::Kind kind, int index);

inline int leastArguments(int declared) {
  return declared == -1 ? 1 : declared;
}

inline bool hasEnoughArguments(const OpDescriptor& op, const Context& block) {
  const int inputs = op.getNumberOfInputs();
  const bool needsInput = inputs != 0 && inputs != -2 && op.kind() != OpKind::List;
  return (block.width() > 0 || !needsInput) &&
         block.numT() >= leastArguments(op.getNumberOfTArgs()) &&
         block.numI() >= leastArguments(op.getNumberOfIArgs());
}

inline bool admitsOutput(const OpDescriptor& op, const Context& block, int index) {
  const DataType type = block.output(index).dataType();
  if (op.isSameMode()) {
    return block.width() == 0 || type == block.input(index < block.width() ? index : 0).dataType();
  }
  if (!op.outputInherits(index)) return op.outputTypes(index).admits(type);

  for (const NDArray* input : block.inputs()) {
    if (input->dataType() == type) return true;
  }
  return false;
}

}  // namespace sd::ops
