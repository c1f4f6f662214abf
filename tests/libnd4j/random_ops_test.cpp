// The numbered random ops, through execRandom, execRandom2 and execRandom3.
#include "handles.h"
#include "harness/settings.h"
#include "harness/statistics.h"

using Info = const sd::LongType*;

extern "C" {
void execRandom(void*, int op, void* generator, void* z, Info, Info, const void* extras);
void execRandom2(void*, int op, void* generator, void* x, Info, Info, void* z, Info, Info,
                 const void* extras);
void execRandom3(void*, int op, void* generator, void* x, Info, Info, void* y, Info, Info, void* z,
                 Info, Info, const void* extras);
}

namespace sd::test {
namespace {

using enum random::Ops;

/// Calls with the draws 0.874, 0.740, 0.387, 0.989, 0.569, 0.781 and so on. Each returns z.
class RandomOps : public testing::Test {
 protected:
  using Extras = std::initializer_list<double>;

  NDArray fill(int op, const NDArray& z, Extras extras) {
    const AbiArray out(z);
    execRandom(nullptr, op, restarted(), out.buffer, out.info, nullptr, typed(extras, z));
    return z.view();
  }

  NDArray fill(int op, const NDArray& x, const NDArray& z, Extras extras) {
    const AbiArray in(x);
    const AbiArray out(z);
    execRandom2(nullptr, op, restarted(), in.buffer, in.info, nullptr, out.buffer, out.info,
                nullptr, typed(extras, z));
    return z.view();
  }

  NDArray fill(int op, const NDArray& x, const NDArray& y, const NDArray& z, Extras extras) {
    const AbiArray first(x);
    const AbiArray second(y);
    const AbiArray out(z);
    execRandom3(nullptr, op, restarted(), first.buffer, first.info, nullptr, second.buffer,
                second.info, nullptr, out.buffer, out.info, nullptr, typed(extras, z));
    return z.view();
  }

  /// As ND4J calls a distribution that has no array of parameters.
  NDArray sample(int op, Extras extras, LongType count = kSampleCount) {
    const NDArray z = f32.zeros({count});
    return fill(op, z, z, z, extras);
  }

  void TearDown() override { EXPECT_EQ(takeError(), ""); }

  RandomGenerator generator;

 private:
  RandomGenerator* restarted() {
    generator.setStates(119, 5);
    return &generator;
  }

  const void* typed(Extras extras, const NDArray& z) {
    extras_ = f64(extras).cast(z.dataType());
    return extras.size() > 0 ? extras_.bytes() : nullptr;
  }

  NDArray extras_;
};

TEST_F(RandomOps, UniformFollowsMemoryAndAdvances) {
  const NDArray draws = f32({2, 2}, {7328699, 6205819, 3249352, 8293279});
  EXPECT_TRUE(isEqual(fill(UniformDistribution, f32.zeros({2, 2}), {0, 0x1p23}), draws));
  EXPECT_EQ(generator.nodeState(), 0x0000A000CAADB4EE);
  EXPECT_TRUE(isEqual(fill(UniformDistribution, NDArray('f', {2, 2}), {0, 0x1p23}),
                      views::transpose(draws)));

  const NDArray window = views::slice(NDArray('f', {3, 2}), 0, 0, 2);
  EXPECT_TRUE(isEqual(fill(UniformDistribution, window, {0, 0x1p23}), draws));
}

TEST_F(RandomOps, DropoutsKeepTheSameElements) {
  const NDArray x = f64({1, 2, 3, 4});
  EXPECT_TRUE(isEqual(fill(DropOut, x, x.like(), {0.75}), f64({0, 2, 3, 0})));
  EXPECT_TRUE(isEqual(fill(AlphaDropOut, x, x.like(), {0.75, 2, 1, -3}), f64({-5, 5, 7, -5})));
  EXPECT_TRUE(isEqual(fill(DropOutInverted, x, x, {0.75}), f64({0, 2 / 0.75, 4, 0})));
}

TEST_F(RandomOps, DropoutFollowsMemoryOnlyIfTheLayoutsAgree) {
  const NDArray x = f16({2, 2}, {1, 2, 3, 4});
  EXPECT_TRUE(isEqual(fill(DropOut, x, x.dup('f'), {0.5}), f16({2, 2}, {0, 0, 3, 0})));
  EXPECT_TRUE(isEqual(fill(DropOut, x.dup('f'), x.dup('f'), {0.5}), f16({2, 2}, {0, 2, 0, 0})));
}

TEST_F(RandomOps, MergeAndBernoulliCompareTheDraws) {
  const NDArray z = f32.zeros({4});
  EXPECT_TRUE(isEqual(fill(ProbablisticMerge, f32({1, 2, 3, 4}), f32({5, 6, 7, 8}), z, {0.75}),
                      f32({1, 6, 7, 4})));
  EXPECT_TRUE(isEqual(fill(BernoulliDistribution, z, {0.75}), f32({0, 1, 1, 0})));
  EXPECT_TRUE(
      isEqual(fill(BernoulliDistribution, f32({0.9, 0.7, 0, 1}), z, {}), f32({1, 0, 0, 1})));
}

TEST_F(RandomOps, LinspaceStepsOrSpans) {
  EXPECT_TRUE(isEqual(fill(Linspace, f32.zeros({3}), {1, 9, 0.5}), f32({1, 1.5, 2})));
  EXPECT_TRUE(isEqual(fill(Linspace, f32.zeros({3}), {1, 9, 0}), f32({1, 5, 9})));
  EXPECT_TRUE(isEqual(fill(Linspace, f32.zeros({1}), {1, 9, 0}), f32({1})));
}

TEST_F(RandomOps, ChoiceFallsBackOnTheLastValue) {
  EXPECT_TRUE(isEqual(fill(Choice, f32({10, 20, 30}), f32({0.5, 0.25, 0.125}), f32.zeros({5}), {}),
                      f32({30, 20, 10, 30, 20})));
}

TEST_F(RandomOps, GaussianGivesTheValuesOfLibnd4j) {
  const NDArray expected = f32({0.05640078, 1.3043711, -0.30013812, 0.95875883, 0.5638559,
                                -0.52263856, 3.4283466, 0.7004478});
  EXPECT_TRUE(isClose(sample(GaussianDistribution, {1, 2}, 8), expected, 1e-5));

  const NDArray z = expected.like();
  EXPECT_TRUE(
      isClose(fill(GaussianDistribution, z, f32.filled({8}, 1), z, {99, 2}), expected, 1e-5));
}

TEST_F(RandomOps, NormalsKinFollowTheirDistributions) {
  EXPECT_TRUE(followsDistribution(sample(LogNormalDistribution, {1, 2}), [](double x) {
    return standardNormalCdf((std::log(x) - 1) / 2);
  }));

  const NDArray truncated = sample(TruncatedNormalDistribution, {1, 3});
  EXPECT_TRUE(followsDistribution(truncated, [](double x) {
    const double tail = standardNormalCdf(-2);
    return (standardNormalCdf((x - 1) / 3) - tail) / (1 - 2 * tail);
  }));
  for (const double value : valuesOf(truncated)) ASSERT_LE(std::abs(value - 1), 6);
}

TEST_F(RandomOps, BinomialCountsSuccesses) {
  EXPECT_TRUE(isEqual(sample(BinomialDistribution, {1, 0.5}, 6), f32({0, 1, 0, 0, 0, 1})));
  EXPECT_TRUE(followsDistribution(sample(BinomialDistributionEx, {3, 0.5}), [](double x) {
    return std::array{0.125, 0.5, 0.875, 1.0}.at(static_cast<int>(x));
  }));

  const NDArray z = f32.zeros({3});
  const NDArray y = f32({1, 0, 1});
  EXPECT_TRUE(isEqual(fill(BinomialDistribution, z, y, z, {3, 0.5}), f32({2, 2, 2})));
  EXPECT_TRUE(isEqual(fill(BinomialDistributionEx, z, y, z, {4, 0.5}), f32({4, 0, 4})));
}

TEST_F(RandomOps, ExponentialsSampleOrTransform) {
  const NDArray z = f64.zeros({kSampleCount});
  const auto cdf = [](double x) { return 1 - std::exp(-2 * x); };
  EXPECT_TRUE(followsDistribution(fill(ExponentialDistribution, z, {2}), cdf));
  EXPECT_TRUE(followsDistribution(fill(ExponentialDistributionInv, z, {2}), cdf));

  const NDArray x = f64({-1, 0.5});
  EXPECT_TRUE(isEqual(fill(ExponentialDistribution, x, x.like(), {2}), f64({0, 0.25})));
  EXPECT_TRUE(isClose(fill(ExponentialDistributionInv, x, x.like(), {2}),
                      f64({-std::log(2) / 2, std::log(2) / 2})));
}

TEST_F(RandomOps, PoissonAndGammaSample) {
  const NDArray z = f32.zeros({kSampleCount});
  EXPECT_TRUE(followsDistribution(fill(PoissonDistribution, z, {3}),
                                  [](double x) { return poissonCdf(3, x); }));
  EXPECT_TRUE(followsDistribution(fill(GammaDistribution, z, {2, 3}),
                                  [](double x) { return 1 - poissonCdf(3 * x, 1); }));
}

TEST_F(RandomOps, PoissonAndGammaOfXAreDistributionFunctions) {
  const NDArray x = f64({-1, 0.5, 1, 2.5});
  EXPECT_TRUE(isClose(fill(PoissonDistribution, x, x.like(), {2}),
                      f64({0, 1, std::exp(-2), 3 * std::exp(-2)}), 1e-12));
  EXPECT_TRUE(isClose(fill(GammaDistribution, x, x, {1, 2}),
                      f64({0, 1 - std::exp(-1), 1 - std::exp(-2), 1 - std::exp(-5)}), 1e-12));
}

TEST_F(RandomOps, BinomialIsTheSameOnAnyThreads) {
  const ScopedThreadCount serial(1);
  const NDArray expected = sample(BinomialDistribution, {5, 0.5});
  setThreadCount(3);
  EXPECT_TRUE(isEqual(sample(BinomialDistribution, {5, 0.5}), expected));
}

TEST_F(RandomOps, ARefusalChangesNothing) {
  const NDArray z = f32({1, 2});
  const auto expectRefusal = [&](const char* cause) {
    EXPECT_NE(takeError().find(cause), std::string::npos) << cause;
    EXPECT_TRUE(isEqual(z, f32({1, 2})));
    EXPECT_EQ(generator.nodeState(), 5);
  };

  fill(DropOut, z, {0.5});
  expectRefusal("no random op 1 that takes z alone");
  fill(99, z, z, z, {});
  expectRefusal("no random op 99");
  fill(UniformDistribution, z, {});
  expectRefusal("is missing");
  fill(UniformDistribution, i32({1}), {0, 1});
  expectRefusal("float array");
  fill(DropOut, f32({1, 2, 3}), z, {0.5});
  expectRefusal("cannot be paired");
  fill(Choice, f32({1, 2}), f32({1}), z, {});
  expectRefusal("a probability for each");
  fill(BinomialDistribution, z, f32({1}), z, {2, 0.5});
  expectRefusal("each of 2 trials");
  fill(BinomialDistribution, z, z, z, {kInf, 0.5});
  expectRefusal("trials must be");
}

}  // namespace
}  // namespace sd::test
