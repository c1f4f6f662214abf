#include "harness/op_test.h"

namespace sd::test {
namespace {

/// Every reduction, with weights that are whole, shared along an axis, and single.
void addWeightedSamples(Sampler& s, const Call& model, DimSpan terms) {
  Dims shared = terms;
  shared[0] = 1;
  for (LongType reduction = 0; reduction < 4; ++reduction) {
    for (const DimSpan dims : {terms, DimSpan(shared), DimSpan()}) {
      Call call = model;
      call.inputs.insert(call.inputs.begin() + 1, s.data(dims, 0.5, 2));
      call.ints.insert(call.ints.begin(), reduction);
      s.add(std::move(call));
    }
  }
}

void addElementwiseSamples(Sampler& s, Call model) {
  model.inputs = {s.data({3, s.n}), s.data({3, s.n})};
  addWeightedSamples(s, model, {3, s.n});
}

void addPlainSamples(Sampler& s) {
  addElementwiseSamples(s, {});
}

void addSamplesWithAFraction(Sampler& s) {
  addElementwiseSamples(s, {.floats = {0.75}});
}

void addProbabilitySamples(Sampler& s) {
  const Arrays inputs = {s.data({3, s.n}, 0.1, 0.9), s.data({3, s.n}, 0, 1)};
  addWeightedSamples(s, {.inputs = inputs, .floats = {0.01}}, {3, s.n});
}

void addCountSamples(Sampler& s) {
  addElementwiseSamples(s, {});
  s.add({.inputs = {s.data({s.n}), s.data({s.n}), s.data({s.n}, 0.5, 4)}, .ints = {0, 1}});
}

void addClassSamples(Sampler& s) {
  const Arrays inputs = {s.data({2, 3, s.n}), s.data({2, 3, s.n}, 0, 1)};
  addWeightedSamples(s, {.inputs = inputs, .floats = {0.25}}, {2, 3});
  s.add({{s.data({s.n, 3}), s.data({s.n, 1}), s.indices({s.n, 3}, 2)}, {0}, {0}});
  s.add({{s.data({s.n, 3}), s.data({s.n}, 1, 2), s.data({s.n, 3})}, {0}, {2}});
  s.add({{s.data({s.n}), s.data({}), s.data({s.n}, 0, 1)}, {0}, {0}});
}

void addCosineSamples(Sampler& s) {
  const Arrays inputs = {s.data({2, 3, s.n}), s.data({2, 3, s.n})};
  addWeightedSamples(s, {.inputs = inputs, .ints = {-2}}, {2, 1, s.n});
}

void addPairwiseSamples(Sampler& s) {
  addWeightedSamples(s, {.inputs = {s.data({s.n, 2, 3}), s.data({s.n, 2, 3})}}, {s.n, 1, 1});
}

/// Finite differences check NAME_bp, and NAME_grad must agree with that for a gradient of ones.
void expectGradLikeBp(const std::string& loss) {
  for (const Sample& sample : samplesOf(loss, 4, DOUBLE)) {
    Call withOnes = sample.call;
    withOnes.inputs.push_back(f64.filled(run(loss, sample.call).dims(), 1));

    const Arrays expected = runAll(loss + "_bp", withOnes);
    const Arrays actual = runAll(loss + "_grad", sample.call);
    for (int k = 0; k < 3; ++k) EXPECT_TRUE(isClose(actual[k], expected[k])) << textOf(sample.call);
  }
}

#define WEIGHTED_LOSS_SAMPLES(LOSS, FUNCTION) \
  TEST(LOSS##_grad, IsTheGradientOfTheSum) {  \
    expectGradLikeBp(#LOSS);                  \
  }                                           \
  SAMPLES_FROM(LOSS, FUNCTION);               \
  SAMPLES_FROM(LOSS##_grad, FUNCTION)

WEIGHTED_LOSS_SAMPLES(absolute_difference_loss, addPlainSamples);
WEIGHTED_LOSS_SAMPLES(mean_sqerr_loss, addPlainSamples);
WEIGHTED_LOSS_SAMPLES(hinge_loss, addPlainSamples);
WEIGHTED_LOSS_SAMPLES(huber_loss, addSamplesWithAFraction);
WEIGHTED_LOSS_SAMPLES(sigm_cross_entropy_loss, addSamplesWithAFraction);
WEIGHTED_LOSS_SAMPLES(log_loss, addProbabilitySamples);
WEIGHTED_LOSS_SAMPLES(log_poisson_loss, addCountSamples);
WEIGHTED_LOSS_SAMPLES(softmax_cross_entropy_loss, addClassSamples);
WEIGHTED_LOSS_SAMPLES(cosine_distance_loss, addCosineSamples);
WEIGHTED_LOSS_SAMPLES(mean_pairwssqerr_loss, addPairwiseSamples);

/// With a weight of 1 and no reduction.
Call unweighted(const NDArray& predictions, const NDArray& labels, Call call = {}) {
  call.inputs = {predictions, NDArray::scalar(1, predictions.dataType()), labels};
  call.ints.insert(call.ints.begin(), 0);
  return call;
}

Call withErrorsOneToFour(const NDArray& weights, LongType reduction) {
  return {.inputs = {f32({2, 2}, {1, -2, 3, -4}), weights, f32.zeros({2, 2})}, .ints = {reduction}};
}

TEST(absolute_difference_loss, ReducesInFourWays) {
  const auto loss = [](LongType reduction) {
    return run("absolute_difference_loss", withErrorsOneToFour(f32({1, 2}, {0, 4}), reduction));
  };
  EXPECT_TRUE(isEqual(loss(0), f32({2, 2}, {0, 8, 0, 16})));
  EXPECT_TRUE(isEqual(loss(1), f32.scalar(24)));
  EXPECT_TRUE(isEqual(loss(2), f32.scalar(3)));
  EXPECT_TRUE(isEqual(loss(3), f32.scalar(12)));
}

TEST(absolute_difference_loss, IsZeroWithoutADivisor) {
  const Call call = withErrorsOneToFour(f32({1, 2}, {-1, 1}), 2);
  EXPECT_TRUE(isEqual(run("absolute_difference_loss", call), f32.scalar(0)));
  for (const NDArray& gradient : runAll("absolute_difference_loss_grad", call)) {
    EXPECT_TRUE(isEqual(gradient, f32.zeros(gradient.dims())));
  }
}

TEST(absolute_difference_loss, RefusesWhatDoesNotFit) {
  const char* op = "absolute_difference_loss";
  EXPECT_TRUE(refuses(op, withErrorsOneToFour(f32({1, 2}), 1), "weights"));
  EXPECT_TRUE(refuses(op, withErrorsOneToFour(f64.scalar(1), 1), "weights must be float32"));
  EXPECT_TRUE(refuses(op, withErrorsOneToFour(f32.scalar(1), 4), "reduction"));
  EXPECT_TRUE(refuses(op, unweighted(f32({1, 2}), f32({1})), "labels"));
  EXPECT_TRUE(
      refuses(op, {{f32.zeros({1, 2}), f32.zeros({3, 2}), f32.zeros({1, 2})}, {}, {1}}, "weights"));
}

TEST(mean_sqerr_loss, SquaresTheError) {
  EXPECT_TRUE(isEqual(run("mean_sqerr_loss", unweighted(f32({1, 5}), f32({3, 2}))), f32({4, 9})));
}

TEST(huber_loss, IsLinearBeyondDelta) {
  const Call call = unweighted(f32({1, -5}), f32({0, 0}), {.floats = {2}});
  EXPECT_TRUE(isEqual(run("huber_loss", call), f32({0.5, 8})));
}

TEST(hinge_loss, IsFlatFromTheMarginOn) {
  const Call call = unweighted(f32({0.5, 1, 3, 3}), f32({1, 1, 1, 0}));
  EXPECT_TRUE(isEqual(run("hinge_loss", call), f32({0.5, 0, 0, 4})));
  EXPECT_TRUE(isEqual(run("hinge_loss_grad", call), f32({-1, 0, 0, 1})));
}

TEST(log_loss, AddsEpsilonToBothProbabilities) {
  const Call call = unweighted(f64({0, 0.75}), f64({1, 0}), {.floats = {0.25}});
  EXPECT_TRUE(isClose(run("log_loss", call), f64({std::log(4.0), std::log(2.0)})));
}

TEST(log_poisson_loss, HasNoStirlingTermForACountOfZero) {
  const double stirling = 2 * std::log(2.0) - 2 + std::log(4 * M_PI) / 2;
  const Call call = unweighted(f64({0, 0}), f64({0, 2}), {.ints = {1}});
  EXPECT_TRUE(isClose(run("log_poisson_loss", call), f64({1, 1 + stirling})));
  EXPECT_TRUE(isClose(runAll("log_poisson_loss_grad", call)[2], f64({0, std::log(2.0) + 0.25})));
}

TEST(sigm_cross_entropy_loss, SmoothsLabelsAndTakesHugeLogits) {
  const Call call = unweighted(f32({0, 1000, -1000}), f32({1, 1, 1}), {.floats = {0.5}});
  EXPECT_TRUE(isClose(run("sigm_cross_entropy_loss", call), f32({std::log(2.0), 250, 750})));
}

TEST(softmax_cross_entropy_loss, SmoothsOverTheClassesAtAnyRank) {
  const Call call =
      unweighted(f32({1, 1, 2}, {0, -400}), i32({1, 1, 2}, {1, 0}), {.floats = {0.5}});
  EXPECT_TRUE(isClose(run("softmax_cross_entropy_loss", call), f32({1, 1}, {100})));
  EXPECT_TRUE(
      isClose(runAll("softmax_cross_entropy_loss_grad", call)[2], f32({1, 1, 2}, {0, 200})));
}

TEST(softmax_cross_entropy_loss, TakesABatchsWeightsInAnyOrientation) {
  for (const Dims& dims : {Dims{2}, Dims{2, 1}, Dims{1, 2}}) {
    const Call call = {{f64.zeros({2, 4}), f64(dims, {1, 2}), f64.filled({2, 4}, 0.25)}, {0}, {0}};
    EXPECT_TRUE(isClose(run("softmax_cross_entropy_loss", call),
                        f64({2, 1}, {std::log(4.0), std::log(16.0)})));
  }
}

TEST(cosine_distance_loss, CountsAnExactMatchInTheMean) {
  const Call call = {
      .inputs = {f32({2, 2}, {1, 0, 1, 0}), f32({2, 1}, {1, 1}), f32({2, 2}, {1, 0, 0, 1})},
      .ints = {3, 1}};
  EXPECT_TRUE(isEqual(run("cosine_distance_loss", call), f32.scalar(0.5)));
}

TEST(mean_pairwssqerr_loss, PairsAllElementsOfAnExample) {
  // The six pairs of 0, 1, 2 and 3 have squared differences that sum to 20.
  const Call call = unweighted(f64.counting({1, 2, 2}), f64.zeros({1, 2, 2}));
  EXPECT_TRUE(isClose(run("mean_pairwssqerr_loss", call), f64({1, 1, 1}, {2 * 20.0 / 6})));
}

TEST(mean_pairwssqerr_loss, IsZeroForAVector) {
  const Call call = unweighted(f32({1, 5}), f32({0, 0}));
  EXPECT_TRUE(isEqual(run("mean_pairwssqerr_loss", call), f32.zeros({1, 1})));
}

}  // namespace
}  // namespace sd::test
