#include "harness/op_test.h"
#include "harness/strings.h"

namespace sd::test {
namespace {

SAMPLES(scatter_along_axis) {
  s.add({.inputs = {s.data({4, s.n}), s.indices({3, s.n}, 4), s.data({3, s.n})}});
  for (const LongType reduction : {1, 2, 3, 4, 5}) {
    if (reduction == 5 && s.type == BOOL) continue;
    s.add({.inputs = {s.data({s.n, 3}), s.indices({s.n, 2}, 3), s.data({s.n, 2})},
           .ints = {1, reduction}});
  }
}

TEST(scatter_along_axis, ReducesTheUpdatesOfAnElementWithIt) {
  const auto reduced = [](LongType reduction) {
    return run("scatter_along_axis",
               {.inputs = {i32({2, 7}), i64({0, -2}), i32({-9, 3})}, .ints = {0, reduction}});
  };
  EXPECT_TRUE(isEqual(reduced(0), i32({3, 7})));
  EXPECT_TRUE(isEqual(reduced(1), i32({-4, 7})));
  EXPECT_TRUE(isEqual(reduced(2), i32({-54, 7})));
  EXPECT_TRUE(isEqual(reduced(3), i32({3, 7})));
  EXPECT_TRUE(isEqual(reduced(4), i32({-9, 7})));
  EXPECT_TRUE(isEqual(reduced(5), i32({-2, 7})));
}

TEST(scatter_along_axis, TakesMeansWhoseSumsOverflow) {
  const Call call = {.inputs = {i64({INT64_MAX}), i64({0}), i64({INT64_MAX - 2})}, .ints = {0, 5}};
  EXPECT_TRUE(isEqual(run("scatter_along_axis", call), i64({INT64_MAX - 1})));
}

SAMPLES(put_nd) {
  s.add({.inputs = {s.data({3, 3}), s.indices({s.n, 2}, 3, INT32), s.data({s.n})}});
  for (const LongType reduction : {1, 3, 5}) {
    if (reduction == 5 && s.type == BOOL) continue;
    s.add({.inputs = {s.data({3, s.n}), i64({3, 1}, {-1, 0, 2}), s.data({3, s.n})},
           .ints = {reduction}});
  }
}

TEST(put_nd, AveragesSlices) {
  const Call call = {
      .inputs = {f32({2, 2}, {1, 2, 3, 4}), i64({2, 1}, {-1, 1}), f32({2, 2}, {1, 0, 2, 5})},
      .ints = {5}};
  EXPECT_TRUE(isEqual(run("put_nd", call), f32({2, 2}, {1, 2, 2, 3})));
}

TEST(put_nd, OnlyReplacesStrings) {
  Call call = {.inputs = {utf8({"a", "b"}), i64({1, 1}, {1}), utf8({"cd"})}};
  EXPECT_TRUE(isEqual(run("put_nd", call), utf8({"a", "cd"})));
  call.ints = {1};
  EXPECT_TRUE(refuses("put_nd", call, "does not apply"));
}

}  // namespace
}  // namespace sd::test
