#include "graph/training/optimizers.h"

#include <algorithm>
#include <cmath>

#include "formulas/optimizers.h"
#include "kernels/elementwise/map.h"

namespace sd::graph {
namespace {

constexpr std::string_view kOptimizerNames[] = {"sgd", "adam", "adamw"};

double clippingFactor(double norm, double limit) {
  constexpr double kLeastNorm = 1e-6;
  return limit > 0 ? std::min(1.0, limit / (norm + kLeastNorm)) : 1;
}

}  // namespace

std::span<const NamedSetting> namedSettings() {
  static constexpr NamedSetting kSettings[] = {
      {"learning_rate", &TrainingSettings::learningRate},
      {"weight_decay", &TrainingSettings::weightDecay},
      {"max_gradient_norm", &TrainingSettings::maxGradientNorm},
      {"momentum", &TrainingSettings::momentum},
      {"beta1", &TrainingSettings::beta1},
      {"beta2", &TrainingSettings::beta2},
      {"epsilon", &TrainingSettings::epsilon},
  };
  return kSettings;
}

std::string_view nameOf(Optimizer optimizer) {
  return kOptimizerNames[static_cast<int>(optimizer)];
}

Optimizer optimizerNamed(std::string_view name) {
  const auto* found = std::ranges::find(kOptimizerNames, name);
  require(found != std::end(kOptimizerNames),
          "the optimizer must be 'sgd', 'adam' or 'adamw', got '{}'", name);
  return static_cast<Optimizer>(found - kOptimizerNames);
}

void checkSettings(Optimizer optimizer, const TrainingSettings& settings) {
  for (const auto& [name, member] : namedSettings()) {
    require(std::isfinite(static_cast<float>(settings.*member)) && settings.*member >= 0,
            "{} must be finite and at least 0, got {}", name, settings.*member);
  }
  require(settings.beta1 < 1 && settings.beta2 < 1,
          "beta1 and beta2 must be under 1, got {} and {}", settings.beta1, settings.beta2);
  require(std::isnormal(static_cast<float>(settings.epsilon)),
          "epsilon must be above 0 in float32, got {}", settings.epsilon);
  require(optimizer == Optimizer::Sgd || settings.momentum == 0,
          "momentum is for sgd: {} has beta1 instead", nameOf(optimizer));
}

std::span<const std::string_view> stateNames(Optimizer optimizer) {
  static constexpr std::string_view kVelocity[] = {"velocity"};
  static constexpr std::string_view kMoments[] = {"first_moment", "second_moment"};
  if (optimizer == Optimizer::Sgd) return kVelocity;
  return kMoments;
}

Shape stateShape(const Shape& weight) {
  return {computeType(weight.dataType()), weight.dims()};
}

bool needsState(Optimizer optimizer, const TrainingSettings& settings) {
  return optimizer != Optimizer::Sgd || settings.momentum != 0;
}

void Update::apply(const NDArray& weight, const NDArray& gradient,
                   std::span<const NDArray> state) const {
  const double clip = clippingFactor(gradientNorm, settings.maxGradientNorm);
  const double rate = settings.learningRate;
  const double decay = settings.weightDecay;

  if (state.empty()) {
    kernels::map(formula::sgdStep, {weight, gradient}, {weight}, {clip, decay, rate});
  } else if (optimizer == Optimizer::Sgd) {
    kernels::map(formula::momentumStep, {weight, gradient, state[0]}, {weight, state[0]},
                 {clip, decay, rate, settings.momentum});
  } else {
    const bool shrinks = optimizer == Optimizer::AdamW;
    const auto bias = [&](double beta) { return 1 - std::pow(beta, static_cast<double>(step)); };
    kernels::map(formula::adamStep, {weight, gradient, state[0], state[1]},
                 {weight, state[0], state[1]},
                 {clip, shrinks ? 0 : decay, shrinks ? 1 - rate * decay : 1,
                  rate / bias(settings.beta1), 1 - settings.beta1, 1 - settings.beta2,
                  1 / std::sqrt(bias(settings.beta2)), settings.epsilon});
  }
}

}  // namespace sd::graph
