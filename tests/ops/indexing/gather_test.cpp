#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(gather) {
  s.add({.inputs = {s.data({4, 3}), s.indices({s.n}, 4)}});
  s.add({.inputs = {s.data({4, s.n}), s.indices({9}, 4)}});
  s.add({.inputs = {s.data({s.n, 4})}, .ints = {-1, 3, 0}});
  s.add({.inputs = {s.data({3, 5, s.n}), s.indices({2, 2}, 5, INT32), i32.scalar(1)}});
}

TEST(gather, TakesSlicesInTheOrderOfTheIndices) {
  const NDArray y = run("gather", {.inputs = {f32.counting({3, 2}), i32({2, 0})}});
  EXPECT_TRUE(isEqual(y, f32({2, 2}, {4, 5, 0, 1})));
}

TEST(gather, DropsTheAxisForOneListedIndex) {
  const NDArray y = run("gather", {.inputs = {i8.counting({2, 3})}, .ints = {1, 2}});
  EXPECT_TRUE(isEqual(y, i8({2, 5})));
}

TEST(gather, TakesAFewSlicesFromALargeTransposedArray) {
  const NDArray x = f32.counting({2, 2, 3000});
  Call call;
  call.inputs.push_back(views::transpose(x));
  call.inputs.push_back(i32({2999, 1}));
  EXPECT_TRUE(
      isEqual(run("gather", call), f32({2, 2, 2}, {2999, 8999, 5999, 11999, 1, 6001, 3001, 9001})));
}

TEST(gather, RefusesAnIndexOutOfRange) {
  EXPECT_TRUE(refuses("gather", {.inputs = {f32.zeros({4, 2}), i32({4})}},
                      "index 4 is out of range for axis 0 of shape [4, 2]"));
  EXPECT_TRUE(refuses("gather", {.inputs = {f32.zeros({4, 2}), i32({-1})}}, "index -1"));
  EXPECT_TRUE(refuses("gather", {.inputs = {f32.zeros({4, 0}), i32({4})}}, "index 4"));
  EXPECT_TRUE(refuses("gather", {.inputs = {f32.zeros({4}), f32({kNan})}}, "NaN"));
  EXPECT_TRUE(refuses("gather", {.inputs = {f32.zeros({4})}, .ints = {-2, 0}}, "axis -2"));
}

SAMPLES(gather_nd) {
  s.add({.inputs = {s.data({3, 3, 5}), s.indices({s.n, 2}, 3)}});
  s.add({.inputs = {s.data({3, 3}), s.indices({2, s.n, 2}, 3, INT32)}});
  s.add({.inputs = {s.data({s.n}), i32.zeros({2, 0})}});
}

TEST(gather_nd, TakesElementsOrSlices) {
  const NDArray x = f32.counting({3, 2});
  EXPECT_TRUE(isEqual(run("gather_nd", {.inputs = {x, i32({2, 1})}}), f32.scalar(5)));
  EXPECT_TRUE(isEqual(run("gather_nd", {.inputs = {x, u8({1, 1}, {1})}}), f32({1, 2}, {2, 3})));
}

TEST(gather_nd, ChecksEachCoordinateAgainstItsOwnAxis) {
  EXPECT_TRUE(refuses("gather_nd", {.inputs = {f32.zeros({3, 2}), i32({0, 2})}},
                      "index 2 is out of range for axis 1"));
  EXPECT_TRUE(refuses("gather_nd", {.inputs = {f32.zeros({3}), i32({0, 0})}}, "more coordinates"));
}

SAMPLES(embedding_lookup) {
  s.add({.inputs = {s.data({6, 5}), s.indices({s.n}, 6)}, .ints = {0}});
  s.add({.inputs = {s.data({s.n, 2}), s.data({s.n, 2}), s.data({s.n, 2}), i32({2, 0, 2})},
         .ints = {1}});
}

TEST(embedding_lookup, TakesRowsOfOneTable) {
  const Call call = {.inputs = {f32.counting({3, 2}), i32({1, 1})}, .ints = {0}};
  EXPECT_TRUE(isEqual(run("embedding_lookup", call), f32({2, 2}, {2, 3, 2, 3})));
}

TEST(embedding_lookup, TakesWholeArraysOfSeveral) {
  Call call = {.inputs = {f32({1, 3}, {1, 2, 3}), f32({1, 3}, {4, 5, 6}), i32({1, 0})},
               .ints = {0}};
  EXPECT_TRUE(isEqual(run("embedding_lookup", call), f32({2, 1, 3}, {4, 5, 6, 1, 2, 3})));

  call.inputs[2] = i32({2});
  EXPECT_TRUE(refuses("embedding_lookup", call, "index 2"));
}

}  // namespace
}  // namespace sd::test
