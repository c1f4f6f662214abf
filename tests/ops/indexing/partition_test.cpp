#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(dynamic_partition) {
  s.add({.inputs = {s.data({s.n, 2, 3}), s.indices({s.n}, 4)}, .ints = {3}});
  s.add({.inputs = {s.data({2, s.n}), s.indices({2, s.n}, 2, INT32)}, .ints = {2}});
}

TEST(dynamic_partition, DealsSlicesAndDropsThoseOutOfRange) {
  const Arrays y = runAll("dynamic_partition",
                          {.inputs = {f32.counting({4, 1, 2}), i32({2, 7, 0, 2})}, .ints = {3}});
  EXPECT_TRUE(isEqual(y.at(0), f32({1, 1, 2}, {4, 5})));
  EXPECT_TRUE(isEqual(y.at(1), f32.zeros({0, 1, 2})));
  EXPECT_TRUE(isEqual(y.at(2), f32({2, 1, 2}, {0, 1, 6, 7})));
}

TEST(dynamic_partition, RefusesPartitionsOfAnotherShapeOrCount) {
  EXPECT_TRUE(refuses("dynamic_partition", {.inputs = {f32({1, 2}), i32({0})}, .ints = {1}},
                      "the start of x's shape"));
  EXPECT_TRUE(refuses("dynamic_partition", {.inputs = {f32({1}), i32({0})}, .ints = {1 << 30}},
                      "num_partitions"));
}

TEST(dynamic_partition_bp, GivesZeroForADroppedSlice) {
  const Call call = {.inputs = {f32.zeros({3}), i32({1, 0, 5}), f32({7}), f32({8})}, .ints = {2}};
  const Arrays y = runAll("dynamic_partition_bp", call);
  EXPECT_TRUE(isEqual(y.at(0), f32({8, 7, 0})));
  EXPECT_TRUE(isEqual(y.at(1), i32({1, 0, 5})));
}

SAMPLES(dynamic_stitch) {
  s.add({.inputs = {s.indices({2, s.n}, s.n + 2), s.indices({3}, s.n + 2), s.data({2, s.n, 5}),
                    s.data({3, 5})}});
}

TEST(dynamic_stitch, LetsTheLastSliceWinAndZeroesTheRest) {
  const Call call = {
      .inputs = {i32({1, 2}, {3, 0}), i32({0}), f32({1, 2, 2}, {1, 2, 3, 4}), f32({1, 2}, {5, 6})}};
  EXPECT_TRUE(isEqual(run("dynamic_stitch", call), f32({4, 2}, {5, 6, 0, 0, 0, 0, 1, 2})));
}

TEST(dynamic_stitch, RefusesInputsThatDoNotPairUp) {
  EXPECT_TRUE(refuses("dynamic_stitch", {.inputs = {i32({0}), f32({1}), f32({1})}}, "got 3"));
  EXPECT_TRUE(refuses("dynamic_stitch", {.inputs = {i32({-1}), f32({1})}}, "negative"));
  EXPECT_TRUE(refuses("dynamic_stitch", {.inputs = {i32({0, 1}), f32({1})}}, "must have shape"));
}

}  // namespace
}  // namespace sd::test
