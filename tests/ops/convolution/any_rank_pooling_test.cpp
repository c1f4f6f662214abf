#include "harness/op_test.h"

namespace sd::test {
namespace {

/// `own` are the integers before auto_pad.
void addAnyRankPoolSamples(Sampler& s, const std::vector<LongType>& own) {
  const auto after = [&](std::initializer_list<LongType> rest) {
    std::vector<LongType> ints = own;
    ints.insert(ints.end(), rest);
    return ints;
  };
  s.add({.inputs = {s.data({2, s.n, 3, 4})}, .ints = own});
  s.add({.inputs = {s.data({s.n, 2, 3, 4, 3})}, .ints = after({2, 2, 3, 2})});
  s.add({.inputs = {s.data({s.n, 2, 8})}, .ints = after({0, 3, 2, 1, 0, 2}), .bools = {true}});
}

SAMPLES(max_pool) {
  addAnyRankPoolSamples(s, {});
}

TEST(max_pool, KeepsALastWindowThatStartsInTheImage) {
  const NDArray x = i8({1, 1, 5}, {-1, -2, -4, -3, -5});
  EXPECT_TRUE(isEqual(run("max_pool", {.inputs = {x}, .ints = {0, 2, 2, 0, 0, 1}}),
                      i8({1, 1, 2}, {-1, -3})));
  EXPECT_TRUE(isEqual(run("max_pool", {.inputs = {x}, .ints = {0, 2, 2, 0, 0, 1}, .bools = {true}}),
                      i8({1, 1, 3}, {-1, -3, -5})));
  EXPECT_TRUE(isEqual(run("max_pool", {.inputs = {x}, .ints = {0, 2, 2, 1, 1, 1}, .bools = {true}}),
                      i8({1, 1, 3}, {-1, -2, -3})));
  EXPECT_TRUE(isEqual(run("max_pool", {.inputs = {x}}), i8({1, 1, 1}, {-1})));
}

SAMPLES(max_pool_with_indices) {
  addAnyRankPoolSamples(s, {});
}

TEST(max_pool_with_indices, CountsThroughTheWholeArray) {
  Call call = {.inputs = {f32({2, 1, 2, 3}, {0, 0, 7, 0, 0, 7, 0, 0, 0, 9, 0, 0})}};
  EXPECT_TRUE(isEqual(runAll("max_pool_with_indices", call)[1], i64({2, 1, 1, 1}, {2, 9})));

  call.bools = {false, true};
  EXPECT_TRUE(isEqual(runAll("max_pool_with_indices", call)[1], i64({2, 1, 1, 1}, {4, 7})));
}

SAMPLES(average_pool) {
  addAnyRankPoolSamples(s, {});
  s.add({.inputs = {s.data({s.n, 2, 6, 5})},
         .ints = {0, 3, 3, 2, 2, 1, 1, 1, 0, 1, 1},
         .bools = {true, true}});
}

TEST(average_pool, CountsThePaddingAndItsOverhangAsAsked) {
  Call call = {
      .inputs = {f32({1, 1, 4}, {3, 6, 9, 12})}, .ints = {0, 3, 2, 1, 1, 1}, .bools = {true}};
  EXPECT_TRUE(isClose(run("average_pool", call), f32({1, 1, 3}, {4.5, 9, 12})));

  call.bools = {true, true};
  EXPECT_TRUE(isClose(run("average_pool", call), f32({1, 1, 3}, {3, 9, 6})));

  call.bools = {true, true, true};
  EXPECT_TRUE(isClose(run("average_pool", call), f32({1, 1, 3}, {3, 9, 4})));
}

TEST(average_pool, TakesTheWholeImageWithoutAWindow) {
  EXPECT_TRUE(isEqual(run("average_pool", {.inputs = {f32.counting({1, 2, 2, 2})}}),
                      f32({1, 2, 1, 1}, {1.5, 5.5})));
}

SAMPLES(lp_pool) {
  addAnyRankPoolSamples(s, {3});
}

TEST(lp_pool, TakesTheEuclideanNormByDefault) {
  const NDArray x = f32({1, 1, 2}, {3, -4});
  EXPECT_TRUE(isClose(run("lp_pool", {.inputs = {x}}), f32({1, 1, 1}, {5})));
  EXPECT_TRUE(isClose(run("lp_pool", {.inputs = {x}, .ints = {1, 1, 2}}), f32({1, 1, 2}, {7, 4})));
  EXPECT_TRUE(refuses("lp_pool", {.inputs = {x}, .ints = {0}}, "p must be at least 1"));
}

SAMPLES(max_unpool) {
  const NDArray indices = i64.counting({s.n, 2, 3});
  s.add({.inputs = {s.data({s.n, 2, 3}), indices}, .ints = {2, 2, 0, 0, 1}});
  s.add({.inputs = {s.data({s.n, 2, 3}), indices, i64({s.n, 2, 7})}});
}

TEST(max_unpool, PutsValuesAtTheirIndices) {
  Call call = {.inputs = {f32({1, 1, 2}, {5, 6}), i64({1, 1, 2}, {1, 2})}, .ints = {2, 2, 0, 0, 1}};
  EXPECT_TRUE(isEqual(run("max_unpool", call), f32({1, 1, 4}, {0, 5, 6, 0})));

  call.inputs.push_back(i64({1, 1, 2}));
  EXPECT_TRUE(refuses("max_unpool", call, "indices must be in [0, 2)"));
}

}  // namespace
}  // namespace sd::test
