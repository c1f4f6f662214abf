// The gradients that a graph gives, against central differences, in float64.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "every_op/generic_test.h"
#include "ndops/gradient_plan.h"
#include "ndops/graph.h"

namespace sd::test {
namespace {

using Source = ops::GradientPlan::Source;

constexpr double kStep = 1e-6;
constexpr double kTolerance = 1e-5;
constexpr LongType kProbesPerInput = 24;

bool isGradient(const std::string& op) {
  return std::ranges::any_of(opsDifferentiatedBy(op), hasOwnSamples);
}

/// The number that is differentiated: the outputs' elements, each times its weight.
double weightedSum(const Arrays& outputs, const Arrays& weights) {
  double sum = 0;
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    if (weights[k].isEmpty()) continue;

    const std::vector<double> values = valuesOf(outputs[k]);
    sum = std::inner_product(values.begin(), values.end(), valuesOf(weights[k]).begin(), sum);
  }
  return sum;
}

void expectDifferences(const std::string& forward, const Sample& sample, const Arrays& weights,
                       int index, const NDArray& gradient) {
  const NDArray& x = sample.call.inputs[index];
  ASSERT_TRUE(gradient.isSameShape(x)) << "the gradient is " << textOf(gradient);

  const LongType probes = std::min(x.lengthOf(), kProbesPerInput);
  for (LongType probe = 0; probe < probes; ++probe) {
    const LongType position = probes == 1 ? 0 : probe * (x.lengthOf() - 1) / (probes - 1);
    const auto value = x.e<double>(position);
    const auto sumAt = [&](double shifted) {
      x.p(position, shifted);
      const double sum = weightedSum(runAll(forward, sample.call), weights);
      x.p(position, value);
      return sum;
    };

    const double slope = (sumAt(value + kStep) - sumAt(value - kStep)) / (2 * kStep);
    ASSERT_NEAR(gradient.e<double>(position), slope,
                kTolerance * sample.looseness * std::max(1.0, std::abs(slope)))
        << "element " << position << " of input " << index;
  }
}

/// A graph whose one node "y" makes the call, on the variables "x0", "x1" and so on.
graph::Graph graphOf(const std::string& op, const Call& call, VariableSpace& variables) {
  graph::Node node = {"y", op, {}, call.floats, call.ints, call.bools, call.dtypes};
  for (const NDArray& input : call.inputs) {
    node.inputs.push_back("x" + std::to_string(node.inputs.size()));
    variables.putVariable(node.inputs.back(), input);
  }

  graph::Graph graph;
  graph.addNode(node);
  return graph;
}

RandomGenerator generatorOf(const Call& call) {
  Context block;
  load(block, call);
  return block.getRng();
}

/// Returns how many inputs it compared.
int checkGradients(const std::string& forward, const Sample& sample) {
  SCOPED_TRACE(forward + ", " + textOf(sample.call));
  const Arrays& inputs = sample.call.inputs;
  const Arrays outputs = runAll(forward, sample.call);
  const ops::GradientPlan plan = ops::planGradient(
      opNamed(forward), static_cast<int>(inputs.size()), static_cast<int>(outputs.size()));

  VariableSpace variables;
  graph::Graph graph = graphOf(forward, sample.call, variables);

  Sampler sampler(0, DOUBLE);
  Arrays weights(outputs.size());
  std::vector<graph::Objective> objectives;
  for (const auto [kind, index] : plan.inputs) {
    if (kind != Source::Kind::OutputGradient || !isFloat(outputs[index].dataType())) continue;

    weights[index] = sampler.data(outputs[index].dims()).cast(outputs[index].dataType());
    objectives.push_back({"y:" + std::to_string(index), "w" + std::to_string(index)});
    variables.putVariable(objectives.back().weights, weights[index]);
  }

  std::vector<int> compared;
  std::vector<graph::Gradient> gradients;
  std::vector<std::string_view> names;
  for (const int index : plan.differentiatedInputs) {
    if (index < 0 || inputs[index].dataType() != DOUBLE || objectives.empty()) continue;

    compared.push_back(index);
    gradients.push_back({"dx" + std::to_string(index), "x" + std::to_string(index)});
  }
  for (const graph::Gradient& gradient : gradients) names.emplace_back(gradient.name);
  graph.addGradients(objectives, gradients);

  const auto runAndCheck = [&](std::size_t first, std::size_t count) {
    variables.randomGenerator() = generatorOf(sample.call);
    graph.run(variables, std::span(names).subspan(first, count));
    for (std::size_t k = first; k < first + count; ++k) {
      expectDifferences(forward, sample, weights, compared[k],
                        *variables.getVariable(gradients[k].name)->getNDArray());
    }
  };

  // A graph may find a single gradient in another way than by the op's.
  runAndCheck(0, names.size());
  for (std::size_t k = 0; names.size() > 1 && k < names.size(); ++k) runAndCheck(k, 1);
  return static_cast<int>(compared.size());
}

GENERIC_TEST(MatchesFiniteDifferences, isGradient) {
  for (const std::string& forward : opsDifferentiatedBy(op)) {
    int compared = 0;
    for (const Sample& sample : samplesOf(forward, kUsualSize, DOUBLE)) {
      if (sample.expects(Expectation::GradientMatchesDifferences)) {
        compared += checkGradients(forward, sample);
      }
    }
    EXPECT_GT(compared, 0) << "no sample of " << forward << " checks its gradient";
  }
}

}  // namespace
}  // namespace sd::test
