#include "harness/op_test.h"
#include "harness/settings.h"

namespace sd::test {
namespace {

void addSoftmaxSamples(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n})}});
  s.add({.inputs = {s.data({2, 3, s.n})}, .ints = {1}});
  s.add({.inputs = {s.data({s.n, 19})}, .ints = {0}});
  s.add({.inputs = {s.data({33, s.n})}});
  s.add({.inputs = {s.data({2, 3, s.n})}, .ints = {1}, .bools = {true}});
}

SAMPLES_FROM(softmax, addSoftmaxSamples);
SAMPLES_FROM(log_softmax, addSoftmaxSamples);

TEST(softmax, MatchesItsDefinitionAlongEitherAxis) {
  const NDArray x = Sampler(0, DOUBLE).data({37, 70}, -20, 20);
  for (const int axis : {0, 1}) {
    const NDArray y = run("softmax", {.inputs = {x}, .ints = {axis}});
    for (LongType k = 0; k < x.sizeAt(1 - axis); ++k) {
      const NDArray expected = views::pick(x, 1 - axis, k).dup('c');
      const std::span values(expected.data<double>(), expected.lengthOf());
      double total = 0;
      for (const double value : values) total += std::exp(value);
      for (double& value : values) value = std::exp(value) / total;
      EXPECT_TRUE(isClose(views::pick(y, 1 - axis, k), expected));
    }
  }
}

TEST(softmax, KeepsSmallProbabilitiesAccurateOnEveryTarget) {
  const NDArray x = Sampler(0, FLOAT32).data({4000}, -40, 40);
  const std::vector<double> exact = valuesOf(run("softmax", {.inputs = {x.cast(DOUBLE)}}));
  forEachVectorTarget([&] {
    const std::vector<double> rounded = valuesOf(run("softmax", {.inputs = {x}}));
    for (std::size_t k = 0; k < exact.size(); ++k) {
      const double gap = 40 - x.e<double>(static_cast<LongType>(k));
      ASSERT_NEAR(rounded[k] / exact[k], 1, (4 + 1.5 * gap) * epsilonOf(FLOAT32));
    }
  });
}

TEST(softmax, TakesHugeAndSpecialValues) {
  const NDArray x = f32({5, 2}, {1000, 1000, -kInf, -1000, 0, -1e30, -kInf, -kInf, kNan, 0});
  const NDArray expected = f32({5, 2}, {0.5, 0.5, 0, 1, 1, 0, kNan, kNan, kNan, kNan});
  forEachVectorTarget([&] { EXPECT_TRUE(isEqual(run("softmax", {.inputs = {x}}), expected)); });
  EXPECT_TRUE(isEqual(run("softmax", {.inputs = {f32.scalar(3)}}), f32.scalar(1)));
}

TEST(softmax, JoinsTheLaterAxesIfAsked) {
  const Call call = {.inputs = {f32.zeros({3, 2, 4})}, .ints = {-2}, .bools = {true}};
  EXPECT_TRUE(isClose(run("softmax", call), f32.filled({3, 2, 4}, 0.125)));
}

TEST(softmax, RefusesAnAxisOutOfRange) {
  for (const int axis : {1, -2}) {
    EXPECT_TRUE(refuses("softmax", {.inputs = {f32({1, 2})}, .ints = {axis}}, "out of range"));
  }
}

TEST(log_softmax, KeepsTheDigitsOfANearCertainty) {
  const NDArray y = run("log_softmax", {.inputs = {f32({-30, 0, -30})}});
  EXPECT_NEAR(y.e<double>(1) / std::exp(-30), -2, 1e-5);
}

TEST(log_softmax, StaysFiniteWhereTheProbabilityUnderflows) {
  const double half = std::log(0.5);
  EXPECT_TRUE(
      isClose(run("log_softmax", {.inputs = {f32({500, 500, 0})}}), f32({half, half, half - 500})));
}

}  // namespace
}  // namespace sd::test
