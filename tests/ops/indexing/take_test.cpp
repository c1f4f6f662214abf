#include "harness/op_test.h"
#include "harness/strings.h"

namespace sd::test {
namespace {

SAMPLES(take) {
  s.add({.inputs = {s.data({4, 3}), s.indices({s.n}, 4)}});
  s.add({.inputs = {s.data({s.n, 4, 2}), i32({2, 2}, {-1, 0, 3, -4})}, .ints = {-2}});
  s.add({.inputs = {s.data({s.n, 3}), i64.scalar(-1)}, .ints = {1}});
  s.add({.inputs = {s.data({3, s.n}), i64({1, 1}, {1})}});
}

TEST(take, CountsNegativeIndicesFromTheEnd) {
  EXPECT_TRUE(isEqual(run("take", {.inputs = {f32.counting({3, 2}), i32({-1, 0})}}),
                      f32({2, 2}, {4, 5, 0, 1})));
  EXPECT_TRUE(
      isEqual(run("take", {.inputs = {utf8({"a", "bc"}), i64.scalar(-1)}}), utf8.scalar("bc")));
  EXPECT_TRUE(refuses("take", {.inputs = {f32.zeros({3}), i32({-4})}},
                      "index -4 is out of range for axis 0 of shape [3]"));
}

SAMPLES(gather_along_axis) {
  s.add({.inputs = {s.data({4, s.n}), s.indices({6, s.n}, 4)}});
  s.add({.inputs = {s.data({s.n, 3, 4}), s.indices({s.n, 2, 5}, 4, INT32)}, .ints = {-1}});
}

TEST(gather_along_axis, TakesIndicesThatCoverPartOfTheArray) {
  const NDArray x = f32.counting({3, 3});
  const NDArray indices = i64({2, 2}, {2, 0, -2, 1});
  EXPECT_TRUE(
      isEqual(run("gather_along_axis", {.inputs = {x, indices}}), f32({2, 2}, {6, 1, 3, 4})));
  EXPECT_TRUE(isEqual(run("gather_along_axis", {.inputs = {x, indices}, .ints = {1}}),
                      f32({2, 2}, {2, 0, 4, 4})));
  EXPECT_TRUE(refuses("gather_along_axis", {.inputs = {x, i64.zeros({1, 4})}}, "no larger"));
  EXPECT_TRUE(refuses("gather_along_axis", {.inputs = {x, i64({1, 1}, {3})}}, "index 3"));
}

SAMPLES(take_nd) {
  s.add({.inputs = {s.data({3, 3, 5}), s.indices({s.n, 2}, 3)}});
  s.add({.inputs = {s.data({s.n, 3, 2}), s.indices({s.n, 4, 1}, 3, INT32)}, .ints = {1}});
}

TEST(take_nd, KeepsEachExampleToItself) {
  Call call = {.inputs = {i8.counting({2, 2, 2}), i64({2, 1}, {-1, 0})}, .ints = {1}};
  EXPECT_TRUE(isEqual(run("take_nd", call), i8({2, 2}, {2, 3, 4, 5})));
  call.inputs[1] = i64.zeros({3, 1});
  EXPECT_TRUE(refuses("take_nd", call, "share their first 1 axes"));
}

}  // namespace
}  // namespace sd::test
