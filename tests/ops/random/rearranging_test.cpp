#include "harness/statistics.h"

namespace sd::test {
namespace {

SAMPLES(random_shuffle) {
  s.add({.inputs = {s.data({s.n})}});
  s.add({.inputs = {s.data({s.n, 2, 3})}});
}

TEST(random_shuffle, GivesTheOrderOfLibnd4j) {
  EXPECT_TRUE(isEqual(run("random_shuffle", {.inputs = {i32.counting({8})}}),
                      i32({5, 4, 0, 7, 1, 6, 3, 2})));
  EXPECT_TRUE(isEqual(run("random_shuffle", {.inputs = {i32.counting({5, 2})}}),
                      i32({5, 2}, {2, 3, 6, 7, 8, 9, 4, 5, 0, 1})));
}

TEST(random_shuffle, GivesTheOrderOfLibnd4jInPlace) {
  const Call call = {.inputs = {i32.counting({5, 2})}};
  Context block;
  load(block, call);
  block.markInplace(true);
  execute("random_shuffle", block);
  EXPECT_TRUE(isEqual(call.inputs[0], i32({5, 2}, {2, 3, 6, 7, 8, 9, 4, 5, 0, 1})));
}

TEST(random_shuffle, DiffersFromCallToCall) {
  EXPECT_TRUE(differsWhenRunAgain("random_shuffle", {.inputs = {i32.counting({20})}}));
  EXPECT_TRUE(differsWhenRunAgain("random_shuffle", {.inputs = {i32.counting({20, 2})}}));
}

SAMPLES(random_crop) {
  s.add({.inputs = {s.data({4, s.n + 2, 3}), i64({2, s.n, 3})}});
}

TEST(random_crop, TakesABlockAtAUniformOffset) {
  const Call call = {.inputs = {f32.counting({4, 10}), i32({2, 2})}};
  Context block;
  load(block, call);

  const NDArray offsets = f64.zeros({2000});
  for (LongType k = 0; k < offsets.lengthOf(); ++k) {
    execute("random_crop", block);
    const auto corner = block.output(0).e<double>(0);
    ASSERT_TRUE(
        isEqual(block.output(0), f32({2, 2}, {corner, corner + 1, corner + 10, corner + 11})));
    offsets.p(k, corner - std::floor(corner / 10));
  }
  EXPECT_TRUE(followsDistribution(offsets, [](double x) { return (x + 1) / 27; }));
}

TEST(random_crop, RefusesABadSize) {
  EXPECT_TRUE(refuses("random_crop", {.inputs = {f32.zeros({2, 3}), i32({2, 4})}}, "within"));
  EXPECT_TRUE(
      refuses("random_crop", {.inputs = {f32.zeros({2, 3}), i32({2})}}, "each of the 2 axes"));
}

}  // namespace
}  // namespace sd::test
