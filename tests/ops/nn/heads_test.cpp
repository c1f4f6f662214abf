// The ops that prepare the inputs of attention.
#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(split_heads) {
  s.add({.inputs = {s.data({2, s.n, 6})}, .ints = {3}});
  s.add({.inputs = {s.data({2, 3, 2, s.n})}, .ints = {0}});
}

TEST(split_heads, PutsTheHeadsBeforeTheTime) {
  const NDArray x = f32.counting({1, 2, 4});
  EXPECT_TRUE(isEqual(run("split_heads", {.inputs = {x}, .ints = {2}}),
                      f32({1, 2, 2, 2}, {0, 1, 4, 5, 2, 3, 6, 7})));
  EXPECT_TRUE(refuses("split_heads", {.inputs = {x}, .ints = {3}}, "into 3 heads"));
}

SAMPLES(rotary_embedding) {
  s.add({.inputs = {s.data({2, 3, s.n, 4}), s.data({s.n, 2}), s.data({s.n, 2})}});
  s.add({.inputs = {s.data({2, s.n, 10}), s.data({5, 2}), s.data({5, 2}), s.indices({2, s.n}, 5)},
         .ints = {2, 4},
         .bools = {true}});
  s.add({.inputs = {s.data({2, 2, 3, 2 * s.n}), s.data({6, s.n}), s.data({6, s.n}),
                    s.indices({2}, 4)}});
}

TEST(rotary_embedding, TurnsPairsAndLeavesTheRest) {
  // Position 1 is a quarter turn.
  const NDArray x = f32({1, 1, 2, 5}, {1, 2, 3, 4, 5, 1, 2, 3, 4, 5});
  Call call = {.inputs = {x, f32({2, 2}, {1, 1, 0, 0}), f32({2, 2}, {0, 0, 1, 1})}};
  EXPECT_TRUE(
      isEqual(run("rotary_embedding", call), f32({1, 1, 2, 5}, {1, 2, 3, 4, 5, -3, -4, 1, 2, 5})));

  call.inputs.push_back(i64({1, 2}, {1, 0}));
  call.bools = {true};
  EXPECT_TRUE(
      isEqual(run("rotary_embedding", call), f32({1, 1, 2, 5}, {-2, 1, -4, 3, 5, 1, 2, 3, 4, 5})));

  call.inputs[3] = i64.scalar(1);
  EXPECT_TRUE(refuses("rotary_embedding", call, "2 positions from 1 on"));
}

SAMPLES(extend_cache) {
  s.add({.inputs = {s.data({2, 2, 3, s.n}), s.data({2, 2, 2, s.n}), i32({3, 1}), i32.scalar(5)}});
  s.add({.inputs = {s.data({2, 1, s.n + 2, 3}), s.data({2, 1, s.n, 3}), i64({1}), i64({0})}});
}

TEST(extend_cache, AppendsAtEachExamplesStart) {
  Call call = {.inputs = {f32({2, 1, 2, 1}, {1, 2, 3, 4}), f32({2, 1, 1, 1}, {8, 9}), i32({2, 1}),
                          i32({3})}};
  EXPECT_TRUE(isEqual(run("extend_cache", call), f32({2, 1, 3, 1}, {1, 2, 8, 3, 9, 0})));

  call.inputs[3] = i32({2});
  EXPECT_TRUE(refuses("extend_cache", call, "cannot start at 2"));
}

SAMPLES(padding_bias) {
  const NDArray query = s.data({2, 3, 4});
  const NDArray key = s.data({2, 2, s.n, 2});
  s.add({.inputs = {s.indices({2, s.n}, 2), query, key}});
  s.add({.inputs = {s.mask({2, 3, s.n}), query, key}, .floats = {-8}});
  s.add({.inputs = {i32({3, 9, 1, 0}), query, key}});
}

TEST(padding_bias, TakesFlagsOrBounds) {
  const NDArray x = f32.zeros({1, 3, 2});
  const auto biasFor = [&](const NDArray& padding) {
    return run("padding_bias", {.inputs = {padding, x, x}, .floats = {-9}});
  };
  EXPECT_TRUE(isEqual(biasFor(i32({1, 3}, {1, 0, 1})), f32({1, 1, 1, 3}, {0, -9, 0})));
  EXPECT_TRUE(isEqual(biasFor(i32({2})), f32({1, 1, 1, 3}, {0, 0, -9})));
  EXPECT_TRUE(isEqual(biasFor(i32({2, 1})), f32({1, 1, 1, 3}, {-9, 0, -9})));
  EXPECT_TRUE(refuses("padding_bias", {.inputs = {i32({1, 2}, {1, 1}), x, x}}, "3 keys"));
}

}  // namespace
}  // namespace sd::test
