#include "harness/op_test.h"
#include "harness/settings.h"

namespace sd::test {
namespace {

constexpr const char* kScaledAttention = "scaled_dot_product_attention";

SAMPLES(scaled_dot_product_attention) {
  s.add({.inputs = {s.data({2, 2, s.n, 3}), s.data({2, 2, 4, 3}), s.data({2, 2, 4, 2}),
                    s.data({2, 1, 1, 3})}});
  s.add({.inputs = {s.data({2, 3, 8}), s.data({2, s.n, 4}), s.data({2, s.n, 6}), s.data({3, s.n})},
         .floats = {0.5, 2},
         .ints = {4, -1, -1, 3}});
  s.add({.inputs = {s.data({2, 2, 1, 3}), s.data({2, 1, 5, 3}), s.data({2, 1, 5, s.n}), s.mask({5}),
                    i32({4, 2}), i64({5, 2}), s.data({2})},
         .ints = {0, 3},
         .bools = {true}});

  // Several tiles, whose keys start in different panels.
  s.add({.inputs = {s.data({1, 2, 100, 2}), s.data({1, 1, 90 + s.n % 40, 2}),
                    s.data({1, 1, 90 + s.n % 40, 3})},
         .ints = {0, 7, 1}});
}

TEST(scaled_dot_product_attention, AveragesTheValuesByScaledScores) {
  const NDArray keys = f64({1, 1, 2, 4}, {0, 0, 0, 0, std::log(9.0), 0, 0, 0});
  const Call call = {.inputs = {f64.filled({1, 1, 1, 4}, 1), keys, f64({1, 1, 2, 1}, {4, 8})},
                     .ints = {0, -1, -1, 3}};
  const Arrays outputs = runAll(kScaledAttention, call);
  EXPECT_TRUE(isClose(outputs[0], f64({1, 1, 1, 1}, {7})));
  EXPECT_TRUE(isClose(outputs[1], f64({1, 1, 1, 2}, {0.25, 0.75})));
}

/// With equal scores, each of three queries gets the mean of the values 2, 4 and 12 that it sees.
NDArray meansSeen(Call call) {
  const NDArray zeros = f32.zeros({1, 3, 1});
  call.inputs.insert(call.inputs.begin(), {zeros, zeros, f32({1, 3, 1}, {2, 4, 12})});
  call.ints.insert(call.ints.begin(), 1);
  return views::reshape(run(kScaledAttention, call), {3});
}

TEST(scaled_dot_product_attention, SeesOnlyTheKeysThatItMay) {
  const NDArray all = NDArray::scalar(true);
  EXPECT_TRUE(isClose(meansSeen({.bools = {true}}), f32({2, 3, 6})));
  EXPECT_TRUE(isClose(meansSeen({.ints = {0, 1}}), f32({3, 8, 12})));
  EXPECT_TRUE(isClose(meansSeen({.inputs = {f32({0, -kInf, 0})}}), f32({7, 7, 7})));
  EXPECT_TRUE(isClose(meansSeen({.inputs = {f32({0, 0})}}), f32({3, 3, 3})));
  EXPECT_TRUE(isClose(meansSeen({.inputs = {all, i32({-1})}, .bools = {true}}), f32({0, 2, 3})));
  EXPECT_TRUE(isClose(meansSeen({.inputs = {all, i32({0}), i32({1})}}), f32({2, 2, 2})));
  EXPECT_TRUE(isClose(meansSeen({.inputs = {all, i32({0}), i32({2}), f32({0})}}), f32({2, 2, 2})));
}

/// One query of one head, by the definition.
double attendPlainly(const Arrays& inputs, LongType head, LongType time, LongType window) {
  double total = 0;
  double sum = 0;
  for (LongType key = std::max<LongType>(time - window, 0); key <= time; ++key) {
    double score = 0;
    for (LongType k = 0; k < inputs[0].sizeAt(3); ++k) {
      score += inputs[0].e<double>(0, head, time, k) * inputs[1].e<double>(0, head / 3, key, k);
    }
    total += std::exp(score / 4);
    sum += std::exp(score / 4) * inputs[2].e<double>(0, head / 3, key, 0);
  }
  return sum / total;
}

TEST(scaled_dot_product_attention, AgreesWithTheDefinitionInEveryTile) {
  constexpr LongType kTime = 150;
  constexpr LongType kWindow = 40;
  Sampler s(0, FLOAT32);
  const Call call = {
      .inputs = {s.data({1, 6, kTime, 16}), s.data({1, 2, kTime, 16}), s.data({1, 2, kTime, 1})},
      .ints = {0, kWindow},
      .bools = {true}};

  std::vector<double> expected;
  for (LongType row = 0; row < 6 * kTime; ++row) {
    expected.push_back(attendPlainly(call.inputs, row / kTime, row % kTime, kWindow));
  }
  forEachVectorTarget([&] {
    const std::vector<double> actual = valuesOf(run(kScaledAttention, call));
    for (std::size_t k = 0; k < expected.size(); ++k) ASSERT_NEAR(actual[k], expected[k], 1e-5);
  });
}

TEST(scaled_dot_product_attention, RefusesWhatDoesNotFit) {
  const NDArray x = f32.zeros({1, 3, 4, 2});
  const NDArray twoHeads = f32.zeros({1, 2, 4, 2});
  EXPECT_TRUE(refuses(kScaledAttention, {.inputs = {x, twoHeads, twoHeads}}, "a multiple"));
  EXPECT_TRUE(refuses(kScaledAttention, {.inputs = {x, f32.zeros({1, 3, 4, 5}), x}}, "features"));
  EXPECT_TRUE(refuses(kScaledAttention, {.inputs = {x, x, f32.zeros({1, 3, 5, 2})}}, "time"));
  EXPECT_TRUE(refuses(kScaledAttention, {.inputs = {x, x, x, f32.zeros({5})}}, "mask"));
}

}  // namespace
}  // namespace sd::test
