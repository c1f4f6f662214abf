#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(xw_plus_b) {
  s.add({.inputs = {s.data({s.n, 3}), s.data({3, 4}), s.data({4})}});
  s.add({.inputs = {s.data({2, s.n}), s.data({3, s.n}), s.data({3})}, .ints = {1}});
}

TEST(xw_plus_b, TakesWeightsInEitherFormat) {
  Call call = {.inputs = {f32({1, 2}, {1, 2}), f32({2, 2}, {1, 2, 3, 4}), f32({10, 20})}};
  EXPECT_TRUE(isEqual(run("xw_plus_b", call), f32({1, 2}, {17, 30})));
  call.ints = {1};
  EXPECT_TRUE(isEqual(run("xw_plus_b", call), f32({1, 2}, {15, 31})));
}

TEST(xw_plus_b, RefusesWhatDoesNotFit) {
  const NDArray square = f32.zeros({2, 2});
  EXPECT_TRUE(
      refuses("xw_plus_b", {.inputs = {square, f32.zeros({3, 2}), f32({1, 2})}}, "w of shape"));
  EXPECT_TRUE(refuses("xw_plus_b", {.inputs = {square, square, f32({1})}}, "b must"));
}

SAMPLES(relu_layer) {
  s.add({.inputs = {s.data({s.n, 3}), s.data({3, 4}), s.data({4})}});
  s.add({.inputs = {s.data({2, 3}), s.data({3, s.n}), s.data({s.n})}, .floats = {0.5}});
}

TEST(relu_layer, CutsOffABatchOfOne) {
  const Call call = {{f32({1, 1}, {2}), f32({1, 3}, {-1, 1, kNan}), f32({1, 1, 1})}, {0.5}};
  EXPECT_TRUE(isEqual(run("relu_layer", call), f32({1, 3}, {0.5, 3, kNan})));
}

}  // namespace
}  // namespace sd::test
