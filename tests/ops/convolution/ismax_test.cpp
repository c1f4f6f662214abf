#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(ismax) {
  s.add({.inputs = {s.data({3, s.n})}});
  s.add({.inputs = {s.data({3, s.n})}, .ints = {0}});
  s.add({.inputs = {s.data({2, 3, s.n})}, .ints = {-1, 0}});
}

TEST(ismax, MarksTheFirstMaximum) {
  const NDArray x = f32({2, 3}, {1, 7, 7, 8, 7, 0});
  EXPECT_TRUE(isEqual(run("ismax", {.inputs = {x}}), f32({2, 3}, {0, 0, 0, 1, 0, 0})));
  EXPECT_TRUE(isEqual(run("ismax", {.inputs = {x}, .ints = {0}}), f32({2, 3}, {0, 1, 1, 1, 0, 0})));
  EXPECT_TRUE(isEqual(run("ismax", {.inputs = {x}, .ints = {1}}), f32({2, 3}, {0, 1, 0, 1, 0, 0})));
  EXPECT_TRUE(isEqual(run("ismax", {.inputs = {i32.scalar(-5)}}), i32.scalar(1)));
}

TEST(ismax, LetsOnlyALeadingNanWin) {
  const Call call = {.inputs = {f32({2, 3}, {kNan, 1, 2, 1, kNan, 2})}, .ints = {1}};
  EXPECT_TRUE(isEqual(run("ismax", call), f32({2, 3}, {1, 0, 0, 0, 0, 1})));
}

TEST(ismax, FollowsTheSameRulesInLongRows) {
  const NDArray x = f32.zeros({2, 50});
  const NDArray expected = f32.zeros({2, 50});
  for (const LongType position : {20, 45, 70}) x.p(position, 3);
  for (const LongType position : {10, 50}) x.p(position, kNan);
  for (const LongType position : {20, 50}) expected.p(position, 1);
  EXPECT_TRUE(isEqual(run("ismax", {.inputs = {x}, .ints = {1}}), expected));
}

TEST(ismax, TreatsVectorsLikeOtherArrays) {
  EXPECT_TRUE(isEqual(run("ismax", {.inputs = {i8({1, 3, 2})}, .ints = {-1}}), i8({0, 1, 0})));
  EXPECT_TRUE(isEqual(run("ismax", {.inputs = {i8({1, 3}, {1, 3, 2})}, .ints = {0, 1}}),
                      i8({1, 3}, {0, 1, 0})));
}

TEST(ismax, WritesAnOutputOfAnyDtype) {
  const Arrays outputs = {boolean.zeros({3})};
  runInto("ismax", {.inputs = {f32({1, 3, 2})}}, outputs);
  EXPECT_TRUE(isEqual(outputs[0], boolean({0, 1, 0})));
}

}  // namespace
}  // namespace sd::test
