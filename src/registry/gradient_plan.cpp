#include "ndops/gradient_plan.h"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>

#include "ndops/op_registrator.h"
#include "registry/gradient_convention.h"

namespace sd::ops {
namespace {

using Kind = OpParameter::Kind;
using Arity = OpParameter::Arity;
using Source = GradientPlan::Source;

constexpr std::string_view kGradientPrefix = "grad_";

struct Positions {
  int begin;
  int end;
};

using PositionsByName = std::map<std::string_view, Positions>;

/// Arrays beyond the required ones go to the optional parameters in turn, or all to a variadic one.
PositionsByName locate(const std::vector<OpParameter>& parameters, int count) {
  const auto required = std::ranges::count(parameters, Arity::Required, &OpParameter::arity);
  int spare = std::max(0, count - static_cast<int>(required));

  PositionsByName positions;
  int next = 0;
  for (const OpParameter& parameter : parameters) {
    int size = 1;
    if (parameter.arity != Arity::Required) {
      size = parameter.arity == Arity::Variadic ? spare : std::min(spare, 1);
      spare -= size;
    }
    positions[parameter.name] = {std::min(next, count), std::min(next + size, count)};
    next += size;
  }
  return positions;
}

/// NAME's positions, given "grad_NAME"; null for any other name.
const Positions* findDifferentiated(const PositionsByName& positions, std::string_view name) {
  if (!name.starts_with(kGradientPrefix)) return nullptr;

  const auto found = positions.find(name.substr(kGradientPrefix.size()));
  return found == positions.end() ? nullptr : &found->second;
}

/// libnd4j's order: the inputs and then the outputs' gradients give one gradient for each input.
GradientPlan planByPosition(DeclarableOp& backward, int inputCount, int outputCount) {
  GradientPlan plan = {&backward, {}, {}};
  for (int k = 0; k < inputCount; ++k) {
    plan.inputs.push_back({Source::Kind::Input, k});
    plan.differentiatedInputs.push_back(k);
  }
  for (int k = 0; k < outputCount; ++k) plan.inputs.push_back({Source::Kind::OutputGradient, k});
  return plan;
}

}  // namespace

GradientPlan planGradient(const DeclarableOp& forward, int inputCount, int outputCount) {
  const OpRegistrator& registry = OpRegistrator::getInstance();
  const char* named = forward.describe().gradient();
  DeclarableOp* backward =
      named != nullptr ? &registry.requireOperation(named)
                       : registry.getOperation(*forward.getOpName() + std::string(kBackwardSuffix));
  require(backward != nullptr, "{} has no gradient", *forward.getOpName());

  return named != nullptr ? matchArrays(forward, *backward, inputCount, outputCount)
                          : planByPosition(*backward, inputCount, outputCount);
}

GradientPlan matchArrays(const DeclarableOp& forward, DeclarableOp& gradient, int inputCount,
                         int outputCount) {
  const OpDescription description = forward.describe();
  const OpDescription backward = gradient.describe();
  if (backward.parameters().empty()) return planByPosition(gradient, inputCount, outputCount);

  GradientPlan plan = {&gradient, {}, {}};
  const PositionsByName inputs = locate(description.parameters(Kind::Input), inputCount);
  const PositionsByName outputs = locate(description.parameters(Kind::Output), outputCount);

  const auto feed = [&](Source::Kind kind, Positions positions) {
    for (int k = positions.begin; k < positions.end; ++k) plan.inputs.push_back({kind, k});
  };
  for (const OpParameter& parameter : backward.parameters(Kind::Input)) {
    const std::string_view name = parameter.name;
    if (inputs.contains(name)) {
      feed(Source::Kind::Input, inputs.at(name));
    } else if (outputs.contains(name)) {
      feed(Source::Kind::Output, outputs.at(name));
    } else if (name == "grad") {
      feed(Source::Kind::OutputGradient, {0, 1});
    } else if (const Positions* positions = findDifferentiated(outputs, name)) {
      feed(Source::Kind::OutputGradient, *positions);
    } else {
      require(parameter.arity != Arity::Required, "{} needs the input '{}', which {} does not have",
              *gradient.getOpName(), name, *forward.getOpName());
    }
  }

  for (const OpParameter& parameter : backward.parameters(Kind::Output)) {
    const Positions* positions = findDifferentiated(inputs, parameter.name);
    if (positions != nullptr && positions->begin < positions->end) {
      for (int k = positions->begin; k < positions->end; ++k) {
        plan.differentiatedInputs.push_back(k);
      }
    } else if (parameter.arity == Arity::Required) {
      plan.differentiatedInputs.push_back(-1);
    }
  }
  return plan;
}

}  // namespace sd::ops
