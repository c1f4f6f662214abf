#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(linear_layer) {
  s.add({.inputs = {s.data({2, s.n, 3}), s.data({4, 3}), s.data({4})}});
  s.add({.inputs = {s.data({s.n}), s.data({s.n, 3})}, .bools = {false}});
  s.add({.inputs = {s.data({2, 3}), s.data({s.n, 3}), s.data({2, 1})}});
}

TEST(linear_layer, WorksOnTheLastAxis) {
  const NDArray x = f32({2, 1, 2}, {1, 2, 3, 4});
  const NDArray w = f32({2, 2}, {1, 10, 0, 1});
  EXPECT_TRUE(isEqual(run("linear_layer", {.inputs = {x, w, f32({100, 200})}}),
                      f32({2, 1, 2}, {121, 202, 143, 204})));
  EXPECT_TRUE(isEqual(run("linear_layer", {.inputs = {x, w}, .bools = {false}}),
                      f32({2, 1, 2}, {1, 12, 3, 34})));
}

TEST(linear_layer, RefusesWhatDoesNotFit) {
  const NDArray x = f32.zeros({2, 3});
  EXPECT_TRUE(refuses("linear_layer", {.inputs = {x, f32.zeros({3, 2})}}, "[outputs, inputs]"));
  EXPECT_TRUE(refuses("linear_layer", {.inputs = {x, x, f32.zeros({3})}}, "broadcast to [2, 2]"));
}

}  // namespace
}  // namespace sd::test
