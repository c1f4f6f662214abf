#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(update_cache) {
  s.add({.inputs = {s.data({2, 4, s.n}), s.data({2, 2, s.n})}});
  s.add({.inputs = {s.data({2, s.n, 4}), s.data({2, s.n, 3}), i64({6, -1})},
         .ints = {2},
         .bools = {true}});
}

TEST(update_cache, WrapsAroundOnlyIfCircular) {
  Call call = {.inputs = {i8.zeros({2, 3}), i8({2, 2}, {1, 2, 3, 4}), i64({1, 2})}, .ints = {1}};
  EXPECT_TRUE(refuses("update_cache", call, "2 steps from 2 do not fit a cache of 3"));
  call.bools = {true};
  EXPECT_TRUE(isEqual(run("update_cache", call), i8({2, 3}, {0, 1, 2, 4, 0, 3})));
}

TEST(update_cache, RefusesMoreStepsThanTheCacheHas) {
  const Call call = {.inputs = {f32.zeros({1, 2}), f32.zeros({1, 3})}, .ints = {1}};
  EXPECT_TRUE(refuses("update_cache", call, "update must have shape [1, 2]"));
}

}  // namespace
}  // namespace sd::test
