#include <numbers>

#include "harness/statistics.h"

namespace sd::test {
namespace {

SAMPLES(random_normal) {
  s.add({.inputs = {i64({3, s.n})}, .floats = {1, 2}});
}

TEST(random_normal, PairsTheTwoHalvesOfTheStream) {
  constexpr LongType kLength = 101;
  constexpr LongType kHalf = 51;
  const auto draw = [](LongType k) {
    return 1e-5 + RandomGenerator(119, 5).uniform(k) * (1 - 1e-5);
  };

  const NDArray expected = f64.zeros({kLength});
  for (LongType k = 0; k < kLength; ++k) {
    const double radius = std::sqrt(-2 * std::log(draw(k % kHalf)));
    const double angle = 2 * std::numbers::pi * draw(k % kHalf + kHalf);
    expected.p(k, 1 + 2 * radius * (k < kHalf ? std::cos(angle) : std::sin(angle)));
  }

  const Call call = {.inputs = {i64({kLength})}, .floats = {1, 2}};
  const Arrays wide = {f64.zeros({kLength})};
  runInto("random_normal", call, wide);
  EXPECT_TRUE(isClose(wide[0], expected, 1e-13));
  EXPECT_TRUE(isClose(run("randomnormal", call), expected.cast(FLOAT32), 1e-5));
}

TEST(random_normal, IsNormal) {
  const Call call = {.inputs = {i64({kSampleCount})}, .floats = {3, 0.5}};
  const auto cdf = [](double x) { return standardNormalCdf((x - 3) / 0.5); };
  EXPECT_TRUE(followsDistribution(run("random_normal", call), cdf));
  EXPECT_TRUE(differsWhenRunAgain("random_normal", call));
}

SAMPLES(random_bernoulli) {
  s.add({.inputs = {i64({3, s.n})}, .floats = {0.25}});
}

TEST(random_bernoulli, IsOneWithTheProbability) {
  EXPECT_TRUE(isEqual(run("random_bernoulli", {.inputs = {i64({4})}, .floats = {0.75}}),
                      f32({0, 1, 1, 0})));

  const NDArray y = run("random_bernoulli", {.inputs = {i64({kSampleCount})}, .floats = {0.3}});
  EXPECT_TRUE(followsDistribution(y, [](double x) { return x < 1 ? 0.7 : 1; }));
}

SAMPLES(random_exponential) {
  s.add({.inputs = {i64({3, s.n})}, .floats = {2}});
}

TEST(random_exponential, IsExponential) {
  const NDArray y = run("random_exponential", {.inputs = {i64({kSampleCount})}, .floats = {4}});
  EXPECT_NEAR(y.e<double>(0), -std::log(7328699 * 0x1p-23) / 4, 1e-7);
  EXPECT_TRUE(followsDistribution(y, [](double x) { return 1 - std::exp(-4 * x); }));
}

TEST(random_exponential, IsFiniteForADrawOfZero) {
  // Under this state a and b of the first draw are both all ones.
  const RandomGenerator generator(-1, (2 * (723829 - 1)) ^ -1LL);
  ASSERT_EQ(generator.uniform(0), 0);

  const Call call = {.inputs = {i64({1})}, .floats = {1}};
  Context block;
  load(block, call);
  block.setRng(generator);
  execute("random_exponential", block);
  EXPECT_TRUE(isClose(block.output(0), f32({24 * std::numbers::ln2})));
}

SAMPLES(random_gamma) {
  s.add({.inputs = {i64({s.n}), s.data({3}, 0.5, 4)}});
  s.add({.inputs = {i32({2}), s.data({s.n, 1}, 0.5, 4), s.data({2}, 1, 2)}, .ints = {5}});
}

TEST(random_gamma, FollowsEachShapeAndRate) {
  const NDArray y =
      run("random_gamma", {.inputs = {i64({kSampleCount}), f64({0.5, 1, 3}), f64.scalar(2)}});
  EXPECT_TRUE(followsDistribution(views::pick(y, 1, 0),
                                  [](double x) { return std::erf(std::sqrt(2 * x)); }));
  EXPECT_TRUE(
      followsDistribution(views::pick(y, 1, 1), [](double x) { return 1 - std::exp(-2 * x); }));
  EXPECT_TRUE(
      followsDistribution(views::pick(y, 1, 2), [](double x) { return 1 - poissonCdf(2 * x, 2); }));
}

TEST(random_gamma, RepeatsOnlyUnderASeed) {
  EXPECT_TRUE(differsWhenRunAgain("random_gamma", {.inputs = {i64({4}), f32({2})}}));
  EXPECT_FALSE(differsWhenRunAgain("random_gamma", {.inputs = {i64({4}), f32({2})}, .ints = {3}}));
}

TEST(random_gamma, EndsForAnyAlpha) {
  const NDArray y = run("random_gamma", {.inputs = {i64({1}), f64({0, -1, kNan, kInf, 1e308})}});
  EXPECT_TRUE(isClose(y, f64({1, 5}, {0, kNan, kNan, kInf, 1e308})));
}

SAMPLES(random_poisson) {
  s.add({.inputs = {i64({s.n}), s.data({3}, 0.5, 9)}});
  s.add({.inputs = {i64({2}), s.data({s.n}, 1000, 2000)}, .ints = {5}, .dtypes = {DOUBLE}});
}

TEST(random_poisson, InvertsTheStreamOfItsSeed) {
  // The draws are 0.874, 0.740, 0.387 and 0.989.
  const Call call = {.inputs = {i64({4}), f32.scalar(2)}, .ints = {5}};
  EXPECT_TRUE(isEqual(run("random_poisson", call), f32({4, 3, 1, 6})));
}

TEST(random_poisson, FollowsSmallAndLargeRates) {
  const NDArray rates = f32({0.25, 7, 80, 120, 3000});
  const NDArray y = run("random_poisson", {.inputs = {i64({kSampleCount}), rates}});
  for (LongType k = 0; k < rates.lengthOf(); ++k) {
    const auto cdf = [&](double x) { return poissonCdf(rates.e<double>(k), x); };
    EXPECT_TRUE(followsDistribution(views::pick(y, 1, k), cdf)) << rates.e<double>(k);
  }
}

TEST(random_poisson, DrawsAnewForEachRateAndCall) {
  const Call call = {.inputs = {i64({20}), f32({5, 5})}};
  const NDArray y = run("random_poisson", call);
  EXPECT_FALSE(isEqual(views::pick(y, 1, 0), views::pick(y, 1, 1)));
  EXPECT_TRUE(differsWhenRunAgain("random_poisson", call));
}

TEST(random_poisson, EndsForAnyRate) {
  const NDArray y = run("random_poisson", {.inputs = {i64({1}), f64({0, -1, kNan, kInf, 1e308})}});
  EXPECT_TRUE(isClose(y, f64({1, 5}, {0, 0, kNan, kInf, 1e308})));
}

SAMPLES(random_multinomial) {
  s.add({.inputs = {s.data({s.n, 5}), i32.scalar(3)}, .ints = {0}});
  s.add({.inputs = {s.data({4, s.n}), i32({2})}, .ints = {-1, INT32}});
}

TEST(random_multinomial, FollowsNegativeLogits) {
  const NDArray logits = f32({1, 4}, {std::log(0.125), -kInf, std::log(0.375), std::log(0.5)});
  const NDArray y =
      run("random_multinomial", {.inputs = {logits, i32({kSampleCount})}, .ints = {0}});
  EXPECT_TRUE(followsDistribution(y, [](double x) { return x < 2 ? 0.125 : x < 3 ? 0.5 : 1; }));
  EXPECT_EQ(std::ranges::count(valuesOf(y), 1), 0);
}

TEST(random_multinomial, TakesColumnsAsItemsByDefault) {
  const Call call = {.inputs = {f32({3, 2}, {0, 99, 0, 0, 99, 0}), i32({2})}};
  EXPECT_TRUE(isEqual(run("random_multinomial", call), i64({2, 2}, {2, 0, 2, 0})));
}

TEST(random_multinomial, RefusesBadArguments) {
  EXPECT_TRUE(refuses("random_multinomial", {.inputs = {f32({1, 2}), i32({2})}}, "matrix"));
  EXPECT_TRUE(refuses("random_multinomial", {.inputs = {f32.zeros({2, 2}), i32({0})}}, "positive"));
}

TEST(random_multinomial, RepeatsOnlyUnderASeed) {
  Call call = {.inputs = {f32.zeros({1, 9}), i32({20})}, .ints = {0, INT32}};
  EXPECT_TRUE(differsWhenRunAgain("random_multinomial", call));
  call.ints.push_back(3);
  EXPECT_FALSE(differsWhenRunAgain("random_multinomial", call));
}

}  // namespace
}  // namespace sd::test
