#include <algorithm>

#include "engine/reverse/gradient_calls.h"
#include "ndops/gradient_plan.h"

namespace sd::engine {
namespace {

using ParameterKind = ops::OpParameter::Kind;
using SourceKind = ops::GradientPlan::Source::Kind;

bool contains(const std::vector<int>& list, int number) {
  return std::ranges::find(list, number) != list.end();
}

/// Sets "skip_NAME" for each output "grad_NAME" that is not wanted.
void skipOutputs(const ops::DeclarableOp& op, std::vector<bool> isWanted, Arguments& arguments,
                 std::vector<int>& differentiated) {
  const ops::OpDescription description = op.describe();
  const auto flags = description.parameters(ParameterKind::Bool);
  const auto outputs = description.parameters(ParameterKind::Output);

  for (std::size_t k = 0; k < std::min(outputs.size(), isWanted.size()); ++k) {
    const std::string name = outputs[k].name;
    const auto flag = std::ranges::find_if(flags, [&](const ops::OpParameter& each) {
      return name.starts_with("grad_") && each.name == "skip_" + name.substr(5);
    });
    if (flag == flags.end()) continue;

    const std::size_t position = flag - flags.begin();
    for (std::size_t next = arguments.bools.size(); next <= position; ++next) {
      arguments.bools.push_back(flags[next].defaultValue.value_or(0) != 0);
    }
    arguments.bools[position] = !isWanted[k];
    if (!isWanted[k]) differentiated[k] = -1;
  }
}

}  // namespace

void callGradientOp(ReverseGraph& graph, const Node& node, const GradientChoice& choice) {
  const Call& forward = *node.instruction->asCall();
  const ops::GradientPlan plan = ops::planGradient(
      forward.op(), static_cast<int>(node.inputs.size()), static_cast<int>(node.outputs.size()));
  const Call unplanned(*plan.op->getOpName(), {});

  Ids inputs;
  Call::GradientRoles roles = {{}, 0};
  std::vector<int> slotOfInput(node.inputs.size(), -1);
  for (const auto [kind, index] : plan.inputs) {
    const int slot = static_cast<int>(inputs.size());
    if (kind == SourceKind::OutputGradient) {
      const ValueId output = node.outputs[index];
      const ValueId gradient = graph.gradientOf(output);
      inputs.push_back(gradient != kAbsent ? gradient
                                           : graph.call("zeros_as", {graph.outlineOf(output)}));
      roles.incoming = slot;
      continue;
    }

    const bool isInput = kind == SourceKind::Input;
    const ValueId value = (isInput ? node.inputs : node.outputs)[index];
    const bool isOutlined =
        unplanned.readsOnlyShapeOf(slot) || (isInput && contains(choice.outlined, index));
    inputs.push_back(isOutlined ? graph.outlineOf(value) : value);
    if (isInput) slotOfInput[index] = slot;
  }

  std::vector<bool> isWanted;
  for (const int input : plan.differentiatedInputs) {
    isWanted.push_back(std::ranges::binary_search(choice.wanted, input));
    roles.differentiated.push_back(input >= 0 ? slotOfInput[input] : -1);
  }
  Arguments arguments = forward.arguments();
  skipOutputs(*plan.op, isWanted, arguments, roles.differentiated);

  const auto lastWanted = std::find(isWanted.rbegin(), isWanted.rend(), true);
  const Ids gradients =
      graph.addAll(std::make_shared<Call>(*plan.op->getOpName(), arguments, std::move(roles)),
                   static_cast<int>(isWanted.rend() - lastWanted), inputs);
  for (std::size_t k = 0; k < gradients.size(); ++k) {
    if (isWanted[k]) graph.contribute(node.inputs[plan.differentiatedInputs[k]], gradients[k]);
  }
}

}  // namespace sd::engine
