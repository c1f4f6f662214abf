#include "harness/op_test.h"

namespace sd::test {
namespace {

void broadcastPairs(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n}), s.data({3, s.n})}});
  s.add({.inputs = {s.data({2, 1, s.n}), s.data({3, 1})}});
  s.add({.inputs = {s.data({s.n}), s.data({})}});
}

SAMPLES_FROM(add, broadcastPairs);
SAMPLES_FROM(subtract, broadcastPairs);

TEST(add, BroadcastsBothInputs) {
  const NDArray z = run("add", {.inputs = {f32({2, 1}, {10, 20}), f32({1, 2, 3})}});
  EXPECT_TRUE(isEqual(z, f32({2, 3}, {11, 12, 13, 21, 22, 23})));
}

TEST(add, RefusesShapesThatDoNotBroadcast) {
  EXPECT_TRUE(refuses("add", {.inputs = {f32({1, 2}), f32({1, 2, 3})}}, "[2] and [3]"));
}

TEST(subtract, ConvertsYToTheTypeOfX) {
  EXPECT_TRUE(isEqual(run("subtract", {.inputs = {i32({5, 7}), f32({0.5, 2.5})}}), i32({5, 5})));
}

}  // namespace
}  // namespace sd::test
