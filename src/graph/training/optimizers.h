// What each optimizer keeps for a weight, and how it updates one.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ndops/trainer.h"

namespace sd::graph {

struct Trainer::Trained {
  std::string weight;
  std::string gradient;

  /// One array for each of stateNames, or none while they would be zeros.
  std::vector<NDArray> state = {};
};

/// A setting as the C API and checkpoints name it.
struct NamedSetting {
  std::string_view name;
  double TrainingSettings::*member;
};

std::span<const NamedSetting> namedSettings();

std::string_view nameOf(Optimizer optimizer);
Optimizer optimizerNamed(std::string_view name);

void checkSettings(Optimizer optimizer, const TrainingSettings& settings);

std::span<const std::string_view> stateNames(Optimizer optimizer);

/// That of each array of a weight's state, which is never as narrow as 16 bits.
Shape stateShape(const Shape& weight);

/// Plain SGD keeps nothing.
bool needsState(Optimizer optimizer, const TrainingSettings& settings);

/// One step's update.
struct Update {
  /// In place, in one pass. Given dense arrays of the right shapes, it cannot fail.
  void apply(const NDArray& weight, const NDArray& gradient, std::span<const NDArray> state) const;

  Optimizer optimizer;
  TrainingSettings settings;

  /// The first is 1.
  LongType step;
  double gradientNorm;
};

}  // namespace sd::graph
