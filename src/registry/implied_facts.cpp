// Completes an op's description with what its macro and libnd4j's conventions imply.
#include <algorithm>
#include <span>
#include <string_view>

#include "ndops/declarable_op.h"

namespace sd::ops {
namespace {

using Kind = OpParameter::Kind;

bool isBroadcasting(const OpDescriptor& op) {
  return op.kind() == OpKind::Broadcastable || op.kind() == OpKind::BroadcastableBool;
}

/// A plugin may have been written for libnd4j, or before it could declare these.
void assumeConventions(const OpDescriptor& op, std::span<OpParameter> parameters, OpFacts& facts) {
  facts.passesListsOn |= op.getNumberOfInputs() == -2 && op.getNumberOfOutputs() == -2;
  for (OpParameter& each : parameters) {
    const bool isNumber = each.kind == Kind::Int || each.kind == Kind::Float;
    each.holdsDtype |= isNumber && std::string_view(each.name).find("dtype") != std::string::npos;
  }
}

}  // namespace

OpDescription DeclarableOp::describe() const {
  OpDescription description;
  if (const auto fillIn = definition_->describe_.load()) fillIn(description);

  const OpDescriptor& op = signature();
  OpFacts& facts = description.facts_;
  if (!definition_->isBuiltIn_) assumeConventions(op, description.parameters_, facts);

  if (isBroadcasting(op) && facts.promotion != OpFacts::Promotion::Never) {
    if (op.kind() == OpKind::BroadcastableBool) facts.promotion = OpFacts::Promotion::Always;
    facts.isOperand = [](const Context& /*block*/, int input) { return input < 2; };
    for (OpParameter& each : description.parameters_) each.isOperand = each.kind == Kind::Input;
  }
  return description;
}

}  // namespace sd::ops
