#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(cosine_window) {
  s.add({.inputs = {i64.scalar(s.n)}, .floats = {0.42, 0.5, 0.08}});
}

TEST(cosine_window, IsPeriodicOrSymmetric) {
  const auto hann = [](LongType size, bool isPeriodic) {
    return run("cosine_window",
               {.inputs = {i32({size})}, .floats = {0.5, 0.5}, .bools = {isPeriodic}});
  };
  EXPECT_TRUE(isClose(hann(4, true), f32({0, 0.5, 1, 0.5})));
  EXPECT_TRUE(isClose(hann(4, false), f32({0, 0.75, 0.75, 0})));
  EXPECT_TRUE(isClose(hann(1, false), f32({1})));
}

SAMPLES(mel_weight_matrix) {
  s.add({.inputs = {i64({s.n}), i64({64}), i64({8000}), f32({20}), f32({4000})}});
}

TEST(mel_weight_matrix, HasTrianglesThatMeetAtTheirPeaks) {
  Call call = {.inputs = {i32({3}), i32({40}), i32({8000}), f32({300}), f32({3900})}};
  const NDArray weights = run("mel_weight_matrix", call);
  EXPECT_TRUE(isEqual(views::slice(views::pick(weights, 1, 1), 0, 2, 9),
                      f32({0, 0, 0.5, 1, 0.75, 0.5, 0.25, 0, 0})));
  EXPECT_EQ(weights.e<float>(3, 0), 1);
  EXPECT_EQ(weights.e<float>(9, 2), 1);

  call.inputs[4] = f32({4001});
  EXPECT_TRUE(refuses("mel_weight_matrix", call, "band"));
}

}  // namespace
}  // namespace sd::test
