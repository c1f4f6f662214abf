#include "ndops/trainer.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "errors/message.h"
#include "graph/training/optimizers.h"
#include "kernels/reducing/reduce.h"

namespace sd::graph {
namespace {

const NDArray& resultIn(const VariableSpace& variables, const std::string& name) {
  const NDArray* array = variables.getVariable(name)->getNDArray();
  require(array != nullptr, "'{}' is no array: it is a list, or on a branch that was not taken",
          name);
  return *array;
}

double totalOf(kernels::Fold fold, const NDArray& array) {
  return kernels::reduced(fold, array, AxisSet::all(array.rankOf())).e<double>(0);
}

std::vector<NDArray> zeroState(Optimizer optimizer, const Shape& weight) {
  std::vector<NDArray> state;
  while (state.size() < stateNames(optimizer).size()) state.emplace_back(stateShape(weight));
  return state;
}

}  // namespace

Trainer::Trainer(Graph& graph, std::string loss, Optimizer optimizer,
                 const TrainingSettings& settings, std::vector<std::string> weights)
    : graph_(graph), loss_(std::move(loss)), optimizer_(optimizer) {
  setSettings(settings);
  require(graph.has(loss_), "the loss '{}' is no value of the graph", loss_);
  if (weights.empty()) weights = graph.trainableWeights(loss_);
  require(!weights.empty(), "the loss '{}' depends on no weight that can be trained", loss_);

  std::set<std::string_view> seen;
  std::vector<Gradient> gradients;
  int number = 0;
  for (const std::string& weight : weights) {
    const DataType type = graph.weightShape(weight).dataType();
    require(isFloat(type), "the weight '{}' holds {}, so it cannot be trained", weight, type);
    require(seen.insert(weight).second, "the weight '{}' is listed twice", weight);

    std::string name;
    do {
      name = message("gradient#{}", ++number);
    } while (graph.has(name));
    gradients.push_back({name, weight});
    trained_.push_back({weight, name});
  }
  graph.addGradients({{loss_}}, gradients);
}

Trainer::~Trainer() = default;

void Trainer::setSettings(const TrainingSettings& settings) {
  checkSettings(optimizer_, settings);
  settings_ = settings;
}

std::vector<std::string> Trainer::weights() const {
  std::vector<std::string> names;
  names.reserve(trained_.size());
  for (const Trained& each : trained_) names.push_back(each.weight);
  return names;
}

std::pair<double, double> Trainer::measure(VariableSpace& variables,
                                           std::span<const std::string_view> outputs) const {
  std::vector<std::string_view> wanted = {loss_};
  for (const std::string_view output : outputs) {
    if (std::ranges::count(wanted, output) == 0) wanted.push_back(output);
  }
  for (const Trained& each : trained_) {
    const bool isFed =
        variables.hasVariable(each.weight) && variables.getVariable(each.weight)->hasNDArray();
    require(!isFed, "the weight '{}' is trained, so it cannot be fed", each.weight);
    require(std::ranges::count(outputs, each.weight) == 0,
            "the weight '{}' changes in a step: read it from the graph", each.weight);
    wanted.push_back(each.gradient);
  }
  graph_.run(variables, wanted);

  const double loss = totalOf(kernels::Fold::Sum, resultIn(variables, loss_));
  require(std::isfinite(loss), "the loss is {}, so no weight was changed", loss);

  double squares = 0;
  for (const Trained& each : trained_) {
    squares += totalOf(kernels::Fold::SumOfSquares, resultIn(variables, each.gradient));
    require(std::isfinite(squares),
            "the gradient of '{}' has no finite norm, so no weight was changed", each.weight);
  }
  return {loss, std::sqrt(squares)};
}

double Trainer::step(VariableSpace& variables, std::span<const std::string_view> outputs) {
  // The variables draw from a copy, which counts only if the step succeeds.
  RandomGenerator& drawn = variables.randomGenerator();
  const RandomGenerator theirs = std::exchange(drawn, generator_);
  std::pair<double, double> measured;
  try {
    measured = measure(variables, outputs);
  } catch (...) {
    drawn = theirs;
    throw;
  }
  const RandomGenerator advanced = std::exchange(drawn, theirs);

  // All that can fail comes before the first update.
  std::vector<NDArray> weights;
  std::vector<Variable*> gradients;
  for (Trained& each : trained_) {
    const NDArray& weight = weights.emplace_back(graph_.weightToChange(each.weight));
    gradients.push_back(variables.getVariable(each.gradient));
    if (each.state.empty() && needsState(optimizer_, settings_)) {
      each.state = zeroState(optimizer_, weight.shape());
    }
    require(each.state.empty() || each.state[0].isSameShape(weight),
            "the weight '{}' has changed its shape since the last step", each.weight);
  }

  const Update update = {optimizer_, settings_, stepCount_ + 1, measured.second};
  for (std::size_t k = 0; k < trained_.size(); ++k) {
    update.apply(weights[k], *gradients[k]->getNDArray(), trained_[k].state);
    gradients[k]->hold(NDArray());
  }
  stepCount_ = update.step;
  gradientNorm_ = update.gradientNorm;
  generator_ = advanced;
  return measured.first;
}

}  // namespace sd::graph
