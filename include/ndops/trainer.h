// Training a graph's weights. See docs/graphs.md.
//
//   sd::graph::Trainer trainer(graph, "loss", sd::graph::Optimizer::AdamW, {.learningRate = 2e-5});
//   variables.putVariable("x", batch.view());
//   const double loss = trainer.step(variables);
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ndops/export.h"
#include "ndops/graph.h"

namespace sd::graph {

/// Each updates as its namesake in torch.optim does.
enum class Optimizer { Sgd, Adam, AdamW };

struct TrainingSettings {
  double learningRate = 1e-3;

  /// Sgd and Adam add so much of a weight to its gradient. AdamW shrinks the weight itself.
  double weightDecay = 0;

  /// Gradients whose joint norm is larger are scaled down to it. 0 for no limit.
  double maxGradientNorm = 0;

  /// For Sgd.
  double momentum = 0;

  /// For Adam and AdamW.
  double beta1 = 0.9;
  double beta2 = 0.999;
  double epsilon = 1e-8;
};

/// Lowers the sum of a value's elements by changing a graph's weights in place. The graph must
/// outlive it, and no other thread may use the graph during a step or a load. Every failure is an
/// sd::Error that changes nothing.
class NDOPS_API Trainer {
 public:
  /// Adds the reverse pass to the graph. No `weights` mean graph.trainableWeights(loss).
  Trainer(Graph& graph, std::string loss, Optimizer optimizer,
          const TrainingSettings& settings = {}, std::vector<std::string> weights = {});

  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;
  ~Trainer();

  /// Updates the weights for the inputs in `variables`, and gives the loss from before the update.
  /// It leaves `outputs` there, as Graph::run does. A loss or gradient that is not finite fails.
  double step(VariableSpace& variables, std::span<const std::string_view> outputs = {});

  Optimizer optimizer() const { return optimizer_; }
  const TrainingSettings& settings() const { return settings_; }
  void setSettings(const TrainingSettings& settings);

  std::vector<std::string> weights() const;
  LongType stepCount() const { return stepCount_; }

  /// That of the latest step, before clipping.
  double gradientNorm() const { return gradientNorm_; }

  /// What the random ops draw from in a step, in place of the generator of its variables.
  RandomGenerator& randomGenerator() { return generator_; }

  /// A checkpoint is one safetensors file with the trained weights, their state, the settings, the
  /// step count and the generator. To load it, a trainer needs the same optimizer and weights.
  void save(const std::filesystem::path& file) const;
  void load(const std::filesystem::path& file);

 private:
  struct Trained;

  /// Runs the graph, and gives the loss and the gradients' norm.
  std::pair<double, double> measure(VariableSpace& variables,
                                    std::span<const std::string_view> outputs) const;

  Graph& graph_;
  std::string loss_;
  Optimizer optimizer_;
  TrainingSettings settings_;
  std::vector<Trained> trained_;
  LongType stepCount_ = 0;
  double gradientNorm_ = 0;
  RandomGenerator generator_;
};

}  // namespace sd::graph
