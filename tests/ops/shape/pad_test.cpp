#include "harness/op_test.h"
#include "harness/strings.h"

namespace sd::test {
namespace {

SAMPLES(pad) {
  const NDArray paddings = i32({2, 2}, {1, 2, 0, 0});
  s.add({.inputs = {s.data({3, s.n}), i32({2, 2}, {1, 0, 2, 1})}, .floats = {1}, .ints = {0}});
  s.add({.inputs = {s.data({3, s.n}), paddings, s.data({})}, .ints = {0}});
  s.add({.inputs = {s.data({3, s.n}), paddings}, .ints = {1}});
  s.add({.inputs = {s.data({2, s.n, 3}), i64({3, 2}, {2, 1, 0, 0, 1, 3})}, .ints = {2}});
}

TEST(pad, FillsReflectsOrMirrors) {
  const auto padded = [](LongType mode) {
    return run("pad",
               {.inputs = {f32({1, 2, 3}), i32({1, 2}, {2, 1})}, .floats = {9}, .ints = {mode}});
  };
  EXPECT_TRUE(isEqual(padded(0), f32({9, 9, 1, 2, 3, 9})));
  EXPECT_TRUE(isEqual(padded(1), f32({3, 2, 1, 2, 3, 2})));
  EXPECT_TRUE(isEqual(padded(2), f32({2, 1, 1, 2, 3, 3})));
}

TEST(pad, MirrorsCorners) {
  EXPECT_TRUE(
      isEqual(run("pad", {.inputs = {i8.counting({2, 2}), i32({2, 2}, {1, 0, 0, 1})}, .ints = {1}}),
              i8({3, 3}, {2, 3, 2, 0, 1, 0, 2, 3, 2})));
}

TEST(pad, PadsAnEmptyArray) {
  EXPECT_TRUE(isEqual(
      run("pad", {.inputs = {f32.zeros({0}), i32({1, 2}, {1, 1})}, .floats = {4}, .ints = {0}}),
      f32({4, 4})));
}

TEST(pad, RefusesNegativeAndUnmirrorableMargins) {
  EXPECT_TRUE(
      refuses("pad", {.inputs = {f32({1, 2}), i32({1, 2}, {-1, 0})}, .ints = {0}}, "negative"));
  EXPECT_TRUE(
      refuses("pad", {.inputs = {f32({1, 2}), i32({1, 2}, {2, 0})}, .ints = {1}}, "at most 1"));
}

SAMPLES(mirror_pad) {
  s.add({.inputs = {s.data({s.n, 3}), i32({2, 2}, {0, 0, 2, 1})}, .ints = {0}});
  s.add({.inputs = {s.data({s.n + 2}), i32({2, 1})}, .ints = {1}});
}

TEST(mirror_pad, NumbersItsModesFromReflect) {
  EXPECT_TRUE(isEqual(run("mirror_pad", {.inputs = {f32({1, 2}), i32({1, 1})}, .ints = {0}}),
                      f32({2, 1, 2, 1})));
  EXPECT_TRUE(isEqual(run("mirror_pad", {.inputs = {f32.scalar(5), i32({1, 1})}, .ints = {1}}),
                      f32({5, 5, 5})));
}

TEST(mirror_pad, FindsFarPositionsInBfloat16) {
  const NDArray x = bf16.zeros({1, 1000});
  x.p(998, 7);
  const NDArray y = run("mirror_pad", {.inputs = {x, i32({2, 2}, {0, 0, 0, 1})}, .ints = {0}});
  EXPECT_EQ(y.e<double>(1000), 7);
}

SAMPLES(pad_axes) {
  s.add({.inputs = {s.data({3, s.n}), i64({-1, 2, 1, 0})}});
  s.add({.inputs = {s.data({s.n, 3}), i32({2, -1}), s.data({}), i32({-1})}});
  for (const LongType mode : {1, 2, 3, 4}) {
    s.add({.inputs = {s.data({4, s.n}), i64({9, 1, -1, 2})}, .ints = {mode}});
  }
}

TEST(pad_axes, FillsMarginsWiderThanTheArray) {
  const auto padded = [](LongType mode) {
    return run("pad_axes", {.inputs = {i8({1, 2, 3}), i64({5, 7}), f64.scalar(9)}, .ints = {mode}});
  };
  EXPECT_TRUE(isEqual(padded(0), i8({9, 9, 9, 9, 9, 1, 2, 3, 9, 9, 9, 9, 9, 9, 9})));
  EXPECT_TRUE(isEqual(padded(1), i8({2, 1, 2, 3, 2, 1, 2, 3, 2, 1, 2, 3, 2, 1, 2})));
  EXPECT_TRUE(isEqual(padded(2), i8({2, 3, 3, 2, 1, 1, 2, 3, 3, 2, 1, 1, 2, 3, 3})));
  EXPECT_TRUE(isEqual(padded(3), i8({1, 1, 1, 1, 1, 1, 2, 3, 3, 3, 3, 3, 3, 3, 3})));
  EXPECT_TRUE(isEqual(padded(4), i8({2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1})));
}

TEST(pad_axes, CropsBeforeItPads) {
  const NDArray x = f32({1, 2, 3});
  EXPECT_TRUE(
      isEqual(run("pad_axes", {.inputs = {x, i64({-1, 2})}, .ints = {4}}), f32({2, 3, 2, 3})));
  EXPECT_TRUE(refuses("pad_axes", {.inputs = {x, i64({-3, 1})}, .ints = {3}}, "no elements"));
  EXPECT_TRUE(refuses("pad_axes", {.inputs = {x, i64({-2, -2})}}, "crop more than"));
  EXPECT_TRUE(isEqual(run("pad_axes", {.inputs = {x, i64({-4, 2})}}), f32({0})));
}

TEST(pad_axes, PadsStringsWithStrings) {
  Call call = {.inputs = {utf8({"a"}), i64({1, 0})}};
  EXPECT_TRUE(isEqual(run("pad_axes", call), utf8({"", "a"})));
  call.inputs.push_back(utf8.scalar("-"));
  EXPECT_TRUE(isEqual(run("pad_axes", call), utf8({"-", "a"})));
  call.inputs[2] = i64.scalar(1);
  EXPECT_TRUE(refuses("pad_axes", call, "value must be"));
}

}  // namespace
}  // namespace sd::test
