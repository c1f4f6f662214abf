// RNN, GRU and LSTM.
#include <algorithm>
#include <optional>

#include "engine/onnx/lowering.h"
#include "kernels/layers/recurrent_gates.h"

namespace sd::engine {
namespace {

using Kind = kernels::GateActivation::Kind;

/// It takes a value from the list of alphas or of betas if it has a default for that.
struct NamedActivation {
  std::string_view name;
  Kind kind;
  std::optional<double> alpha = {};
  std::optional<double> beta = {};
};

constexpr NamedActivation kActivations[] = {
    {"relu", Kind::Relu},
    {"tanh", Kind::Tanh},
    {"sigmoid", Kind::Sigmoid},
    {"affine", Kind::Affine, 1, 0},
    {"leakyrelu", Kind::LeakyRelu, 0.01},
    {"thresholdedrelu", Kind::ThresholdedRelu, 1},
    {"scaledtanh", Kind::ScaledTanh, 1, 1},
    {"hardsigmoid", Kind::ClampedAffine, 0.2, 0.5},
    {"elu", Kind::Elu, 1},
    {"softsign", Kind::Softsign},
    {"softplus", Kind::Softplus},
};

/// Exporters differ in their capitals.
const NamedActivation& activationNamed(std::string_view name) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  for (const NamedActivation& each : kActivations) {
    if (std::ranges::equal(name, each.name, {}, lower)) return each;
  }
  fail("the activation '{}' is not supported", name);
}

void appendActivations(const Lowering& node, const std::vector<std::string_view>& names,
                       Arguments& arguments) {
  const std::vector<double> alphas = node.floatsAttribute("activation_alpha");
  const std::vector<double> betas = node.floatsAttribute("activation_beta");
  const auto take = [](const std::vector<double>& list, std::size_t& next,
                       std::optional<double> fallback) {
    return fallback && next < list.size() ? list[next++] : fallback.value_or(0);
  };

  std::size_t nextAlpha = 0;
  std::size_t nextBeta = 0;
  for (const std::string_view name : names) {
    const NamedActivation& activation = activationNamed(name);
    arguments.ints.push_back(static_cast<LongType>(activation.kind));
    arguments.floats.push_back(take(alphas, nextAlpha, activation.alpha));
    arguments.floats.push_back(take(betas, nextBeta, activation.beta));
  }
}

/// The ops take the operator's inputs in its order, with a flag for each from the fourth on.
void lowerRecurrent(Lowering& node, std::string_view op, int inputs, int outputs, bool variant) {
  const LongType direction =
      node.choice("direction", "forward", {"forward", "reverse", "bidirectional"});
  Arguments arguments = {.floats = {node.floatAttribute("clip", 0)},
                         .ints = {direction},
                         .bools = {node.flag("layout")}};

  // RNN's default is a list of two, whatever the direction, and some files spell that out.
  std::vector<std::string_view> names = node.textsAttribute("activations");
  if (node.type() == "RNN" && direction != 2 && names.size() == 2) names.pop_back();
  appendActivations(node, names, arguments);

  Ids given = {node.input(0), node.input(1), node.input(2)};
  for (int k = 3; k < inputs; ++k) {
    given.push_back(node.optionalInput(k));
    arguments.bools.push_back(node.has(k));
  }
  if (variant) arguments.bools.push_back(true);
  node.giveAll(node.callAll(op, outputs, std::move(given), std::move(arguments)));
}

}  // namespace

ONNX_OPERATOR(RNN, 7) {
  lowerRecurrent(node, "rnn_sequence", 6, 2, false);
}

ONNX_OPERATOR(GRU, 7) {
  lowerRecurrent(node, "gru_sequence", 6, 2, node.flag("linear_before_reset"));
}

ONNX_OPERATOR(LSTM, 7) {
  lowerRecurrent(node, "lstm_sequence", 8, 3, node.flag("input_forget"));
}

}  // namespace sd::engine
