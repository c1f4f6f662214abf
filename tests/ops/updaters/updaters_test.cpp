#include "harness/op_test.h"

namespace sd::test {
namespace {

/// The hyperparameters are left out, and given as arguments and as inputs, exact in every dtype.
void addUpdaterSamples(Sampler& s, int states, const std::vector<double>& hyperparameters) {
  Call call = {.inputs = {s.data({3, s.n})}};
  for (int k = 0; k < states; ++k) call.inputs.push_back(s.data({3, s.n}, 0.5, 2));

  if (s.type == DOUBLE) s.add(call);
  s.add({.inputs = call.inputs, .floats = hyperparameters});
  for (const double value : hyperparameters) call.inputs.push_back(NDArray::scalar(value, s.type));
  s.add(call);
}

/// For an update and states of one element each.
void expectStep(const char* op, const std::vector<double>& inputs,
                const std::vector<double>& hyperparameters, const std::vector<double>& expected,
                LongType iteration = 0) {
  Call call = {.floats = hyperparameters, .ints = {iteration}};
  for (const double value : inputs) call.inputs.push_back(f64({value}));

  const Arrays outputs = runAll(op, call);
  ASSERT_EQ(outputs.size(), expected.size());
  for (std::size_t k = 0; k < expected.size(); ++k) {
    EXPECT_TRUE(isClose(outputs[k], f64({expected[k]}))) << "output " << k;
  }
}

SAMPLES(sgd_updater) {
  addUpdaterSamples(s, 0, {0.25});
}

TEST(sgd_updater, ScalesTheGradient) {
  expectStep("sgd_updater", {3}, {0.5}, {1.5});
}

TEST(sgd_updater, RefusesWrongHyperparameters) {
  const NDArray g = f32({1, 2});
  EXPECT_TRUE(refuses("sgd_updater", {.inputs = {g}, .floats = {1, 2}}, "hyperparameters"));
  EXPECT_TRUE(refuses("sgd_updater", {.inputs = {g, g}}, "one number"));
  EXPECT_TRUE(refuses("sgd_updater", {.inputs = {g, f64.scalar(1)}}, "float32"));
}

SAMPLES(nesterovs_updater) {
  addUpdaterSamples(s, 1, {0.25, 0.75});
}

TEST(nesterovs_updater, LooksAheadAlongTheVelocity) {
  expectStep("nesterovs_updater", {4, 2}, {1, 0.5}, {5.5, -3});
}

SAMPLES(ada_grad_updater) {
  addUpdaterSamples(s, 1, {0.25, 0.125});
}

TEST(ada_grad_updater, DividesByTheRootOfAllSquares) {
  expectStep("ada_grad_updater", {4, 9}, {3, 1}, {2, 25});
}

SAMPLES(rms_prop_updater) {
  addUpdaterSamples(s, 1, {0.25, 0.75, 0.125});
}

TEST(rms_prop_updater, AddsEpsilonOutsideTheRoot) {
  expectStep("rms_prop_updater", {2, 20}, {10, 0.75, 1}, {4, 16});
}

SAMPLES(ada_delta_updater) {
  addUpdaterSamples(s, 2, {0.75, 0.125});
}

TEST(ada_delta_updater, UsesTheOldMeanOfUpdates) {
  expectStep("ada_delta_updater", {4, 14, 3}, {0.5, 1}, {2, 15, 3.5});
}

const std::vector<double> kAdamRates = {2, 0.5, 0.75, 1};

void addSamplesWithTwoMoments(Sampler& s) {
  addUpdaterSamples(s, 2, kAdamRates);
}

SAMPLES_FROM(adam_updater, addSamplesWithTwoMoments);
SAMPLES_FROM(adabelief_updater, addSamplesWithTwoMoments);
SAMPLES_FROM(ada_max_updater, addSamplesWithTwoMoments);
SAMPLES_FROM(nadam_updater, addSamplesWithTwoMoments);

TEST(adam_updater, CorrectsBothMomentsForTheIteration) {
  expectStep("adam_updater", {2, 20, 8}, kAdamRates, {2, 16, 5});
  expectStep("adam_updater", {2, 20, 8}, kAdamRates, {2 * std::sqrt(7.0) / 3, 16, 5}, 1);
}

TEST(adam_updater, HasTheUsualDefaults) {
  const Arrays arrays = {f64({2}), f64({20}), f64({8})};
  const auto stepWith = [&](double lr) {
    return run("adam_updater", {arrays, {lr, 0.9, 0.999, 1e-8}});
  };
  EXPECT_TRUE(isEqual(run("adam_updater", {arrays}), stepWith(1e-3)));
  EXPECT_TRUE(isEqual(run("adam_updater", {arrays, {0.5}}), stepWith(0.5)));
  EXPECT_TRUE(isEqual(run("adam_updater", {{arrays[0], arrays[1], arrays[2], f64.scalar(0.5)}}),
                      stepWith(0.5)));
}

TEST(adam_updater, KeepsItsDefaultsFromRoundingAwayIn16Bits) {
  for (const auto& make : {f16, bf16}) {
    const NDArray zeros = make.zeros({2});
    EXPECT_TRUE(isClose(run("adam_updater", {{make({0, 1}), zeros, zeros}, {1}}), make({0, 1})));
  }
}

TEST(adam_updater, FallsBackToEpsilonButNotForARateOfZero) {
  expectStep("adam_updater", {2, 20, 10}, {2, 1, 0.75, 1}, {2, 16, 10});
  expectStep("adam_updater", {2, 20, 8}, {0, 0.5, 0.75, 1}, {0, 16, 5});
}

TEST(adam_updater, ReadsEachStateByItsOwnLayout) {
  const NDArray m = f64.counting({2, 3});
  Call call = {.inputs = {f64.filled({2, 3}, 2), f64.filled({2, 3}, 20), m}, .floats = kAdamRates};
  const NDArray expected = run("adam_updater", call);
  call.inputs[2] = m.dup('f');
  EXPECT_TRUE(isEqual(run("adam_updater", call), expected));
}

TEST(adam_updater, RefusesAStateUnlikeTheGradient) {
  const NDArray g = f32({1, 2});
  EXPECT_TRUE(refuses("adam_updater", {{g, g, f64({1, 2})}, kAdamRates}, "float32"));
  EXPECT_TRUE(refuses("adam_updater", {{g, f32({1}), g}, kAdamRates}, "shape"));
}

TEST(adabelief_updater, KeepsEpsilonInItsState) {
  expectStep("adabelief_updater", {2, 17, 8}, kAdamRates, {2, 16, 5});
}

SAMPLES(ams_grad_updater) {
  addUpdaterSamples(s, 3, kAdamRates);
}

TEST(ams_grad_updater, DividesByTheLargestSecondMoment) {
  expectStep("ams_grad_updater", {2, 20, 8, 81}, kAdamRates, {1, 16, 5, 81});
  expectStep("ams_grad_updater", {2, 20, 8, 1}, kAdamRates, {2, 16, 5, 16});
}

TEST(ada_max_updater, DividesByADecayingMaximum) {
  expectStep("ada_max_updater", {2, 8, 10}, kAdamRates, {4, 6, 6});
  expectStep("ada_max_updater", {-8, 8, 10}, kAdamRates, {0.5, 8, 1});
}

TEST(ada_max_updater, GivesZeroForZerosInFloat16) {
  const NDArray zero = f16({0});
  EXPECT_TRUE(isEqual(run("ada_max_updater", {{zero, zero, zero}, kAdamRates}), zero));
}

TEST(nadam_updater, CorrectsOnlyTheFirstMoment) {
  expectStep("nadam_updater", {2, 20, 8}, kAdamRates, {2.8, 16, 5});
}

}  // namespace
}  // namespace sd::test
