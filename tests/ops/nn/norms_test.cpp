#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(layer_normalization) {
  s.add({.inputs = {s.data({3, 4 + s.n}), s.data({4 + s.n}), s.data({4 + s.n})}});
  s.add({.inputs = {s.data({s.n, 2, 3}), s.data({2, 1})},
         .floats = {0.5},
         .ints = {1},
         .bools = {true}});
}

TEST(layer_normalization, NormalisesFromTheAxisOn) {
  const Call call = {.inputs = {f32({1, 2, 2}, {1, 1, 5, 5}), f32({2, 1}, {3, 6}), f32({0, 10})},
                     .floats = {5},
                     .ints = {1},
                     .bools = {true}};
  const Arrays outputs = runAll("layer_normalization", call);
  EXPECT_TRUE(isClose(outputs[0], f32({1, 2, 2}, {-2, 8, 4, 14})));
  EXPECT_TRUE(isClose(outputs[1], f32({1, 1, 1}, {3})));
  EXPECT_TRUE(isClose(outputs[2], f32({1, 1, 1}, {1.0 / 3})));
}

SAMPLES(rms_norm) {
  s.add({.inputs = {s.data({3, 2 + s.n}), s.data({2 + s.n})}});
  s.add({.inputs = {s.data({s.n, 2, 3}), s.data({2, 1})},
         .floats = {0.5},
         .ints = {-2},
         .bools = {true}});
}

TEST(rms_norm, DividesByTheRootMeanSquare) {
  const Call call = {.inputs = {f32({1, 7}), f32({6, 12})}, .floats = {11}, .bools = {true}};
  const Arrays outputs = runAll("rms_norm", call);
  EXPECT_TRUE(isClose(outputs[0], f32({1, 14})));
  EXPECT_TRUE(isClose(outputs[1], f32({1.0 / 6})));
}

TEST(rms_norm, TakesSquaresThatLeaveTheRange) {
  const NDArray x = f32({3, 2}, {1e30, 7e30, 1e-30, 7e-30, 0, 0});
  EXPECT_TRUE(isClose(run("rms_norm", {.inputs = {x, f32.scalar(5)}, .floats = {0}}),
                      f32({3, 2}, {1, 7, 1, 7, 0, 0})));
}

SAMPLES(group_norm) {
  s.add({.inputs = {s.data({s.n, 6, 3}), s.data({6}), s.data({6})}, .ints = {2}});
  s.add({.inputs = {s.data({2, 4, s.n, 2}), s.data({2}), s.data({4})}, .floats = {1}, .ints = {2}});
}

TEST(group_norm, NormalisesEachGroup) {
  const NDArray x = f32({1, 4}, {1, 3, 10, 30});
  const NDArray bias = f32({0, 0, 1, 2});
  EXPECT_TRUE(isClose(run("group_norm", {{x, f32({1, 2, 3, 4}), bias}, {0}, {2}}),
                      f32({1, 4}, {-1, 2, -2, 6})));
  EXPECT_TRUE(
      isClose(run("group_norm", {{x, f32({1, 3}), bias}, {0}, {2}}), f32({1, 4}, {-1, 1, -2, 5})));
  EXPECT_TRUE(refuses("group_norm", {{x, bias, bias}, {0}, {3}}, "cannot make 3 groups"));
}

void addChannelNormSamples(Sampler& s) {
  s.add({.inputs = {s.data({2, 3, 4 + s.n}), s.data({3}), s.data({3})}});
  s.add({.inputs = {s.data({2, s.n, 2, 2}), s.data({s.n}), s.data({s.n})}, .floats = {0.5}});
}

SAMPLES_FROM(instance_norm, addChannelNormSamples);
SAMPLES_FROM(batch_norm_training, addChannelNormSamples);

TEST(instance_norm, NormalisesEachChannelOfEachExample) {
  const Call call = {{f32({2, 1, 2}, {1, 3, 30, 10}), f32({2}), f32({1})}, {0}};
  EXPECT_TRUE(isClose(run("instance_norm", call), f32({2, 1, 2}, {-1, 3, 3, -1})));
}

TEST(batch_norm_training, NormalisesEachChannelOverTheBatch) {
  const Call call = {{f32({2, 2}, {1, 30, 3, 10}), f32({2, 3}), f32({1, 0})}, {0}};
  const Arrays outputs = runAll("batch_norm_training", call);
  EXPECT_TRUE(isClose(outputs[0], f32({2, 2}, {-1, 3, 3, -3})));
  EXPECT_TRUE(isClose(outputs[1], f32({2, 20})));
  EXPECT_TRUE(isClose(outputs[2], f32({1, 100})));
}

}  // namespace
}  // namespace sd::test
