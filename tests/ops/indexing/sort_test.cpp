#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(sort) {
  s.add({.inputs = {s.data({2, s.n})}});
  s.add({.inputs = {s.data({4, s.n})}, .ints = {0}, .bools = {true}});
}

TEST(sort, CountsNanAsTheLargest) {
  const NDArray x = f32({2, 2}, {kNan, 1, 3, -kInf});
  EXPECT_TRUE(isEqual(run("sort", {.inputs = {x}}), f32({2, 2}, {1, kNan, -kInf, 3})));
  EXPECT_TRUE(isEqual(run("sort", {.inputs = {x}, .ints = {0}, .bools = {true}}), x));
}

SAMPLES(argsort) {
  s.add({.inputs = {s.data({2, s.n})}});
  s.add({.inputs = {s.data({4, s.n}), i64.scalar(2)}, .ints = {0}, .bools = {true}});
}

TEST(argsort, KeepsTheOrderOfEqualElements) {
  const NDArray x = i8({2, -1, 2, 0});
  EXPECT_TRUE(isEqual(run("argsort", {.inputs = {x}}), i64({1, 3, 0, 2})));
  EXPECT_TRUE(isEqual(run("argsort", {.inputs = {x}, .bools = {true}}), i64({0, 2, 3, 1})));
}

TEST(argsort, GivesOnlyTheFirstK) {
  Call call = {.inputs = {f32.zeros({100}), i64.scalar(3)}, .bools = {true}};
  call.inputs[0].p(70, 1);
  EXPECT_TRUE(isEqual(run("argsort", call), i64({70, 0, 1})));
  call.inputs[1] = i64.scalar(101);
  EXPECT_TRUE(refuses("argsort", call, "k must be in [0, 100]"));
}

}  // namespace
}  // namespace sd::test
