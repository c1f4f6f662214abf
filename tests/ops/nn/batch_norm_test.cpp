#include "harness/op_test.h"
#include "harness/scaling.h"

namespace sd::test {
namespace {

void addBatchnormSamples(Sampler& s) {
  const auto call = [&](DimSpan dims, DimSpan parameter, const std::vector<LongType>& ints) {
    Call made = {{s.data(dims), s.data(parameter), s.data(parameter, 0.5, 2)}, {0.01}, ints};
    for (LongType k = 0; k < ints[0] + ints[1]; ++k) made.inputs.push_back(s.data(parameter));
    return made;
  };
  s.add(call({2, 3, s.n}, {3}, {1, 1, 1}));
  s.add(call({2, s.n, 3, 7}, {s.n}, {1, 1, 1}));
  s.add(call({3, 17, s.n}, {s.n}, {1, 1}));
  s.add(call({3, s.n}, {s.n}, {0, 1}));
  s.add(call({2, 3, s.n}, {2, 1, s.n}, {1, 0, 0, -1}));
  s.add(call({s.n, 3}, {3}, {0, 0}));
}

SAMPLES_FROM(batchnorm, addBatchnormSamples);

TEST(batchnorm, NormalisesEachChannel) {
  const Call call = {
      .inputs = {f32({2, 2}, {1, 2, 3, 4}), f32({1, 2}), f32({3, 15}), f32({4, 2}), f32({10, 20})},
      .floats = {1},
      .ints = {1, 1, -2}};
  EXPECT_TRUE(isEqual(run("batchnorm", call), f32({2, 2}, {10, 12, 20.5, 21})));
}

TEST(batchnorm, TakesParametersWiderThanX) {
  const Call call = {{f16({1, 1}, {2048}), f32({2047.5}), f64({0.25})}, {0}, {0, 0}};
  EXPECT_TRUE(isEqual(run("batchnorm", call), f16({1, 1}, {1})));
}

TEST(batchnorm, RefusesParametersThatDoNotFit) {
  const NDArray x = f32.zeros({3, 2});
  const NDArray two = f32({1, 1});
  EXPECT_TRUE(refuses("batchnorm", {{x, two, f32({1})}, {1}, {0, 0}}, "variance"));
  EXPECT_TRUE(refuses("batchnorm", {{x, two, two}, {1}, {1, 0}}, "4 inputs"));
}

SAMPLES(batchnorm_bp) {
  Sampler forward(s.n, s.type);
  addBatchnormSamples(forward);
  for (Sample& sample : forward.take()) {
    sample.call.inputs.push_back(s.data(sample.call.inputs[0].dims()));
    s.add(std::move(sample.call));
  }
}

TEST(batchnorm_bp, IsTheGradientThroughTheBatchsOwnStatistics) {
  const NDArray x = f64({3, 1, 1, 2}, {1, 0, 2, 6, 6, 0});
  const NDArray gamma = f64({2, -3});
  const NDArray g = Sampler(0, DOUBLE).data(x.dims());

  const Arrays expected = runAll("fused_batch_norm_bp", {{x, gamma, gamma, g}, {0.25}, {0, 1}});
  const Arrays actual = runAll(
      "batchnorm_bp", {{x, f64({3, 2}), f64({14.0 / 3, 8}), gamma, gamma, g}, {0.25}, {1, 1, -1}});
  EXPECT_TRUE(isClose(actual[0], expected[0]));
  EXPECT_TRUE(isEqual(actual[1], f64.zeros({2})));
  EXPECT_TRUE(isEqual(actual[2], f64.zeros({2})));
  EXPECT_TRUE(isClose(actual[3], expected[1]));
  EXPECT_TRUE(isClose(actual[4], expected[2]));
}

SAMPLES(fused_batch_norm) {
  s.add({.inputs = {s.data({2, 2, 2, s.n}), s.data({s.n}), s.data({s.n})}, .ints = {0, 1}});
  for (const LongType isTraining : {0, 1}) {
    s.add({.inputs = {s.data({2, 3, 2, s.n}), s.data({3}), s.data({3}), s.data({3}),
                      s.data({3}, 1, 2)},
           .floats = {0.25},
           .ints = {1, isTraining}});
  }
}

TEST(fused_batch_norm, MeasuresTheBatchInFloat64) {
  const Call call = {{f64({2, 1, 1, 1}, {1e9 - 1, 1e9 + 1}), f64({4}), f64({1})}, {3}, {0, 1}};
  const Arrays outputs = runAll("fused_batch_norm", call);
  EXPECT_TRUE(isClose(outputs[0], f64({2, 1, 1, 1}, {-1, 3})));
  EXPECT_TRUE(isClose(outputs[1], f64({1e9})));
  EXPECT_TRUE(isClose(outputs[2], f64({2})));
}

TEST(fused_batch_norm, ReportsNoStatisticsUnlessTraining) {
  const Call call = {{f16({1, 1, 1, 1}, {5}), f32({4}), f32({1}), f32({2}), f32({1})}, {3}, {1, 0}};
  const Arrays outputs = runAll("fused_batch_norm", call);
  EXPECT_TRUE(isEqual(outputs[0], f16({1, 1, 1, 1}, {7})));
  EXPECT_TRUE(isEqual(outputs[1], f32({0})));
  EXPECT_TRUE(isEqual(outputs[2], f32({0})));
}

TEST(fused_batch_norm, NormalisesABatchWhoseVarianceOverflows) {
  const NDArray x = f32({4, 1, 1, 1}, {0, 0, 0x1p100, 0x1p100});
  Call call = {{x, f32({2}), f32({1})}, {}, {0, 1}};
  const Arrays outputs = runAll("fused_batch_norm", call);
  EXPECT_TRUE(isClose(outputs[0], f32(x.dims(), {-1, -1, 3, 3})));
  EXPECT_TRUE(isEqual(outputs[1], f32({0x1p99})));
  EXPECT_TRUE(isEqual(outputs[2], f32({kInf})));

  call.inputs.push_back(f32(x.dims(), {1, 0, 0, 0}));
  EXPECT_TRUE(isClose(shifted(run("fused_batch_norm_bp", call), 99, FLOAT32),
                      f32(x.dims(), {1, -1, 0, 0})));
}

}  // namespace
}  // namespace sd::test
