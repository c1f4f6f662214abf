#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(linear_attention) {
  s.add(
      {.inputs = {s.data({s.n, 3, 8}), s.data({s.n, 3, 4}), s.data({s.n, 3, 6})}, .ints = {4, 2}});
  s.add({.inputs = {s.data({2, s.n, 2}), s.data({2, s.n, 2}, -0.5, 0.5), s.data({2, s.n, 6}),
                    s.data({2, 2, 2, 3}), s.data({2, s.n, 4}, -1, 0), s.data({2, s.n, 1}, 0, 1)},
         .floats = {0.5},
         .ints = {1, 1, 2},
         .bools = {true}});
}

TEST(linear_attention, SumsTheValuesSoFar) {
  const NDArray ones = f64.filled({1, 2, 1}, 1);
  const Call call = {.inputs = {f64({1, 2, 1}, {1, 10}), ones, f64({1, 2, 1}, {3, 4})},
                     .ints = {1, 1}};
  const Arrays outputs = runAll("linear_attention", call);
  EXPECT_TRUE(isClose(outputs[0], f64({1, 2, 1}, {3, 70})));
  EXPECT_TRUE(isClose(outputs[1], f64({1, 1, 1, 1}, {7})));
}

TEST(linear_attention, DecaysAndThenCorrectsTheState) {
  const NDArray ones = f64.filled({1, 2, 1}, 1);
  const Call call = {.inputs = {ones, ones, f64({1, 2, 1}, {8, 9}), f64.scalar(8),
                                f64.scalar(std::log(0.5)), f64.scalar(0.5)},
                     .ints = {1, 1},
                     .bools = {true}};
  EXPECT_TRUE(isClose(runAll("linear_attention", call)[2], f64({1, 2, 1, 1, 1}, {6, 6})));
}

}  // namespace
}  // namespace sd::test
