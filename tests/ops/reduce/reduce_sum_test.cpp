#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(reduce_sum) {
  s.add({.inputs = {s.data({3, s.n})}});
  s.add({.inputs = {s.data({2, s.n, 3})}, .ints = {0, -1}, .bools = {true}});
  s.add({.inputs = {s.data({s.n, 3}), i32({0})}});
}

TEST(reduce_sum, SumsOverTheAxes) {
  const NDArray x = f32.counting({2, 3}, 1);
  EXPECT_TRUE(isEqual(run("reduce_sum", {.inputs = {x}}), f32.scalar(21)));
  EXPECT_TRUE(isEqual(run("reduce_sum", {.inputs = {x}, .ints = {-1}}), f32({6, 15})));
}

}  // namespace
}  // namespace sd::test
