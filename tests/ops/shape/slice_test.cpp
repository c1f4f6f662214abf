#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(slice) {
  s.add({.inputs = {s.data({4, s.n})}, .ints = {1, 0, 2, -1}});
  s.add({.inputs = {s.data({s.n, 5}), i32({0, 2}), i32({s.n, 2})}});
}

TEST(slice, TakesABlock) {
  EXPECT_TRUE(isEqual(run("slice", {.inputs = {f32.counting({3, 3})}, .ints = {1, 1, -1, 1}}),
                      f32({2, 1}, {4, 7})));
  EXPECT_TRUE(refuses("slice", {.inputs = {f32.zeros({3})}, .ints = {2, 2}}, "do not fit"));
}

TEST(slice_bp, GivesZerosForAnEmptySliceAndChecksBounds) {
  EXPECT_TRUE(isEqual(run("slice_bp", {.inputs = {f32({1, 2}), f32.zeros({0})}, .ints = {1, 0}}),
                      f32({0, 0})));
  EXPECT_TRUE(
      refuses("slice_bp", {.inputs = {f32({1, 2}), f32({1, 2})}, .ints = {1, 2}}, "do not fit"));
}

SAMPLES(strided_slice) {
  s.add({.inputs = {s.data({5, s.n})}, .ints = {2, 0, 2, 0, 0, 1, 0, 5, 0, 2, -1}});
  s.add(
      {.inputs = {s.data({2, s.n, 3}), i32({0, 0, -1}), i32({0, 0, 0})}, .ints = {0, 2, 0, 1, 4}});
}

struct SliceMasks {
  LongType begin = 0;
  LongType ellipsis = 0;
  LongType end = 0;
  LongType newAxis = 0;
  LongType shrink = 0;
};

Call sliceCall(const NDArray& x, NDArray begin, NDArray end, NDArray strides,
               SliceMasks masks = {}) {
  return {.inputs = {x, begin, end, strides},
          .ints = {masks.begin, masks.ellipsis, masks.end, masks.newAxis, masks.shrink}};
}

TEST(strided_slice, WalksBackwards) {
  const NDArray x = f32.counting({6});
  EXPECT_TRUE(
      isEqual(run("strided_slice", sliceCall(x, i32({4}), i32({0}), i32({-2}))), f32({4, 2})));
  EXPECT_TRUE(isEqual(
      run("strided_slice", sliceCall(x, i32({0}), i32({0}), i32({-4}), {.begin = 1, .end = 1})),
      f32({5, 1})));
}

TEST(strided_slice, CountsNegativeEndsFromTheirOwnAxis) {
  const Call call = sliceCall(f32.counting({3, 4}), i32({1, 2}), i32({-1, -1}), i32({1, 1}));
  EXPECT_TRUE(isEqual(run("strided_slice", call), f32({1, 1}, {6})));
}

TEST(strided_slice, IndexesAfterAWideEllipsis) {
  const Call call = sliceCall(f32.counting({2, 1, 3}), i32({0, 0, -1}), i32({0, 0, 0}),
                              i32({1, 1, 1}), {.ellipsis = 1, .newAxis = 2, .shrink = 4});
  EXPECT_TRUE(isEqual(run("strided_slice", call), f32({2, 1, 1}, {2, 5})));
}

TEST(strided_slice, GivesAnEmptyAxisForAnEmptyRange) {
  const Call call = sliceCall(f32.counting({1, 4}), i32({0, 2}), i32({1, 2}), i32({1, 1}));
  EXPECT_TRUE(isEqual(run("strided_slice", call), f32.zeros({1, 0})));
}

TEST(strided_slice, RefusesAZeroStrideAndABadIndex) {
  const NDArray x = f32.zeros({3});
  EXPECT_TRUE(refuses("strided_slice", sliceCall(x, i32({0}), i32({3}), i32({0})), "stride"));
  EXPECT_TRUE(refuses("strided_slice", sliceCall(x, i32({3}), i32({4}), i32({1}), {.shrink = 1}),
                      "index 3"));
}

TEST(strided_slice_bp, PlacesASingleElement) {
  const Call call = {.inputs = {f32.zeros({2, 2}), f32.scalar(7)},
                     .ints = {0, 0, 0, 0, 3, 0, 1, 1, 2, 1, 1}};
  EXPECT_TRUE(isEqual(run("strided_slice_bp", call), f32({2, 2}, {0, 7, 0, 0})));
}

SAMPLES(create_view) {
  s.add({.inputs = {s.data({3, s.n, 5}), i64({0, 1, 1, 2, 1}), i64({2, 0, 1, 1}),
                    i64({1, 2, 2, 0, 4, 1})}});
}

TEST(create_view, IndexesAsNumPy) {
  const NDArray x = f32.counting({2, 5});
  const NDArray all = i64({2, 0, 1, 1});
  EXPECT_TRUE(isEqual(run("create_view", {.inputs = {x, all, i64({0, 1, 1, 3, 1})}}), f32({3, 8})));
  EXPECT_TRUE(
      isEqual(run("create_view", {.inputs = {x, all, i64({3}), i64({1, 2, 1, 1, 5, 2, 0})}}),
              f32({2, 1, 2}, {1, 3, 6, 8})));
  EXPECT_TRUE(refuses("create_view", {.inputs = {x, i64({1, 2, 1, 0, 2, 1})}}, "ends beyond"));
}

SAMPLES(slice_axes) {
  s.add({.inputs = {s.data({4, s.n}), i64({1}), i64({-1})}});
  s.add({.inputs = {s.data({4, 2, s.n}), i32({-1, 1}), i32({-999999, 9}), i32({-1, 0}),
                    i32({-2, 2})}});
}

TEST(slice_axes, MovesBoundsToTheEdge) {
  const auto sliced = [](LongType start, LongType end, LongType step) {
    return run("slice_axes", {.inputs = {i8.counting({5}), i64({start}), i64({end}), i64.zeros({0}),
                                         i64({step})}});
  };
  EXPECT_TRUE(isEqual(sliced(-4, INT64_MAX, 2), i8({1, 3})));
  EXPECT_TRUE(isEqual(sliced(INT64_MAX, INT64_MIN, -2), i8({4, 2, 0})));
  EXPECT_TRUE(isEqual(sliced(3, 0, INT64_MIN), i8({3})));
  EXPECT_TRUE(isEqual(sliced(3, 1, 1), i8.zeros({0})));
}

TEST(slice_axes, RefusesListsThatDoNotAgree) {
  const NDArray x = f32.zeros({2, 2});
  const NDArray pair = i64({0, 0});
  EXPECT_TRUE(refuses("slice_axes", {.inputs = {x, pair, i64({1})}}, "one length"));
  EXPECT_TRUE(refuses("slice_axes", {.inputs = {x, pair, pair, i64({1, -1})}}, "repeat"));
  EXPECT_TRUE(refuses("slice_axes", {.inputs = {x, pair, pair, i64({0, 1}), pair}}, "step"));
}

}  // namespace
}  // namespace sd::test
