#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(space_to_batch) {
  s.add({.inputs = {s.data({1, 4, 2, s.n}), i32.zeros({2, 2})}, .ints = {2}});
  s.add({.inputs = {s.data({s.n, 3, 2, 1}), i32({2, 2}, {1, 0, 1, 1})}, .ints = {2}});
}

TEST(space_to_batch, PadsAndGivesEachOffsetABatch) {
  const Call call = {.inputs = {f32.counting({1, 2, 3, 1}, 1), i32({2, 2}, {0, 0, 1, 0})},
                     .ints = {2}};
  EXPECT_TRUE(isEqual(run("space_to_batch", call), f32({4, 1, 2, 1}, {0, 2, 1, 3, 0, 5, 4, 6})));
}

SAMPLES(batch_to_space) {
  s.add({.inputs = {s.data({4, 2, 1, s.n}), i32.zeros({2, 2})}, .ints = {2}});
  s.add({.inputs = {s.data({8, s.n, 2, 1}), i32({2, 2}, {0, 0, 1, 2})}, .ints = {2}});
}

TEST(batch_to_space, InterleavesAndCrops) {
  const Call call = {
      .inputs = {f32({4, 1, 2, 1}, {0, 2, 1, 3, 0, 5, 4, 6}), i32({2, 2}, {0, 0, 1, 0})},
      .ints = {2}};
  EXPECT_TRUE(isEqual(run("batch_to_space", call), f32.counting({1, 2, 3, 1}, 1)));
}

SAMPLES(space_to_batch_nd) {
  s.add({.inputs = {s.data({2, 5, s.n}), i32({3}), i32({1, 2}, {0, 1})}});
}

TEST(space_to_batch_nd, NumbersBatchesByOffsetFirst) {
  EXPECT_TRUE(isEqual(
      run("space_to_batch_nd", {.inputs = {f32.counting({2, 4}), i32({2}), i32.zeros({1, 2})}}),
      f32({4, 2}, {0, 2, 4, 6, 1, 3, 5, 7})));
}

TEST(space_to_batch_nd, RefusesBlocksThatDoNotFit) {
  const NDArray x = f32.zeros({2, 4});
  EXPECT_TRUE(
      refuses("space_to_batch_nd", {.inputs = {x, i32({0}), i32.zeros({1, 2})}}, "positive"));
  EXPECT_TRUE(
      refuses("space_to_batch_nd", {.inputs = {x, i32({3}), i32.zeros({1, 2})}}, "cannot be cut"));
  EXPECT_TRUE(refuses("space_to_batch_nd", {.inputs = {x, i32({1, 1}), i32.zeros({2, 2})}},
                      "too few axes"));
}

SAMPLES(batch_to_space_nd) {
  s.add({.inputs = {s.data({6, 2, s.n}), i32({3}), i32({1, 2}, {1, 1})}});
}

TEST(batch_to_space_nd, UndoesSpaceToBatch) {
  const NDArray x = f32({4, 2}, {0, 2, 4, 6, 1, 3, 5, 7});
  EXPECT_TRUE(isEqual(run("batch_to_space_nd", {.inputs = {x, i32({2}), i32.zeros({1, 2})}}),
                      f32.counting({2, 4})));
  EXPECT_TRUE(refuses("batch_to_space_nd", {.inputs = {x, i32({2}), i32({1, 2}, {3, 2})}},
                      "cannot be cropped"));
}

SAMPLES(space_to_depth) {
  s.add({.inputs = {s.data({1, 2, 2, 2 * s.n})}, .ints = {2, 0}, .bools = {true}});
  s.add({.inputs = {s.data({1, 4, 2, s.n})}, .ints = {2, 1}});
  s.add({.inputs = {s.data({2, 2, 3, 3 * s.n})}, .ints = {3, 0}});
}

TEST(space_to_depth, NumbersChannelsByOffsetFirst) {
  EXPECT_TRUE(
      isEqual(run("space_to_depth", {.inputs = {f32.counting({1, 2, 2, 2})}, .ints = {2, 0}}),
              f32({1, 8, 1, 1}, {0, 4, 1, 5, 2, 6, 3, 7})));
  EXPECT_TRUE(
      isEqual(run("space_to_depth", {.inputs = {f32.counting({1, 2, 4, 1})}, .ints = {2, 1}}),
              f32({1, 1, 2, 4}, {0, 1, 4, 5, 2, 3, 6, 7})));
}

SAMPLES(depth_to_space) {
  s.add({.inputs = {s.data({1, 8, 2, s.n})}, .ints = {2, 0}, .bools = {true}});
  s.add({.inputs = {s.data({1, 2, s.n, 8})}, .ints = {2, 1}});
  s.add({.inputs = {s.data({2, 4, 2, s.n})}, .ints = {2, 0}});
}

TEST(depth_to_space, UndoesSpaceToDepth) {
  const NDArray x = f32({1, 8, 1, 1}, {0, 4, 1, 5, 2, 6, 3, 7});
  EXPECT_TRUE(
      isEqual(run("depth_to_space", {.inputs = {x}, .ints = {2, 0}}), f32.counting({1, 2, 2, 2})));
  EXPECT_TRUE(refuses("depth_to_space", {.inputs = {x}, .ints = {3, 0}}, "multiple of block_size"));
}

TEST(depth_to_space, TakesValuesGroupedByChannel) {
  const Call call = {.inputs = {f32.counting({1, 8, 1, 1})}, .ints = {2, 0}, .bools = {true}};
  EXPECT_TRUE(isEqual(run("depth_to_space", call), f32.counting({1, 2, 2, 2})));
}

}  // namespace
}  // namespace sd::test
