#include "harness/op_test.h"

namespace sd::test {
namespace {

void overTheBend(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n}, -4, 4)}});
}

SAMPLES_FROM(mish, overTheBend);
SAMPLES_FROM(logsigmoid, overTheBend);

SAMPLES(swish) {
  overTheBend(s);
  s.add({.inputs = {s.data({s.n})}, .floats = {1.5}});
}

SAMPLES(scaledtanh) {
  overTheBend(s);
  s.add({.inputs = {s.data({s.n})}, .floats = {1.5, 0.5}});
}

SAMPLES(gelu) {
  overTheBend(s);
  for (const int approximation : {1, 2})
    s.add({.inputs = {s.data({s.n})}, .ints = {approximation}});
}

TEST(swish, HasItsKnownValues) {
  const Call call = {.inputs = {f64({-kInf, -3, 0.5, 2, kInf})}};
  EXPECT_TRUE(isClose(run("swish", call), f64({0, -0.14227761953270035, 0.3112296656009273,
                                               1.7615941559557649, kInf})));
}

TEST(mish, HasItsKnownValues) {
  const Call call = {.inputs = {f64({-kInf, -3, 0.5, 2, kInf})}};
  EXPECT_TRUE(isClose(run("mish", call), f64({0, -0.14564746127562458, 0.37524521130489513,
                                              1.9439589595339946, kInf})));
}

TEST(logsigmoid, HasItsKnownValues) {
  const Call call = {.inputs = {f64({-kInf, -3, 0.5, 2, kInf})}};
  EXPECT_TRUE(isClose(run("logsigmoid", call), f64({-kInf, -3.048587351573742, -0.4740769841801067,
                                                    -0.1269280110429725, 0})));
}

TEST(scaledtanh, HasItsKnownValues) {
  const Call call = {.inputs = {f64({-kInf, -3, 0.5, 2, kInf})}, .floats = {3, 0.5}};
  EXPECT_TRUE(isClose(run("scaledtanh", call),
                      f64({-3, -2.7154447609345995, 0.7347559872111273, 2.2847824678672946, 3})));
}

TEST(gelu, IsExactByDefault) {
  const Call call = {.inputs = {f64({-kInf, -3, 0.5, 2, kInf})}};
  EXPECT_TRUE(isClose(run("gelu", call), f64({0, -0.0040496940948902835, 0.34573123063700656,
                                              1.9544997361036416, kInf})));
}

TEST(gelu, HasTheTanhApproximation) {
  const Call call = {.inputs = {f64({-kInf, -3, 0.5, 2, kInf})}, .ints = {1}};
  EXPECT_TRUE(isClose(run("gelu", call), f64({0, -0.003637392081773019, 0.34571400982514394,
                                              1.954597694087775, kInf})));
}

TEST(gelu, HasTheSigmoidApproximation) {
  const Call call = {.inputs = {f64({-kInf, -3, 0.5, 2, kInf})}, .ints = {2}};
  EXPECT_TRUE(isClose(run("gelu", call), f64({0, -0.01807130970778597, 0.35038843660638014,
                                              1.9356586231442081, kInf})));
}

TEST(swish_bp, IsFlatFarOut) {
  const Call call = {.inputs = {f32({-kInf, -1e30, 1e30, kInf}), f32({1})}};
  EXPECT_TRUE(isEqual(run("swish_bp", call), f32({0, 0, 1, 1})));
}

TEST(mish_bp, IsFlatFarOut) {
  const Call call = {.inputs = {f32({-kInf, -1e30, 1e30, kInf}), f32({1})}};
  EXPECT_TRUE(isEqual(run("mish_bp", call), f32({0, 0, 1, 1})));
}

TEST(gelu_bp, IsFlatFarOut) {
  const Call call = {.inputs = {f32({-kInf, -1e30, 1e30, kInf}), f32({1})}};
  EXPECT_TRUE(isEqual(run("gelu_bp", call), f32({0, 0, 1, 1})));
}

}  // namespace
}  // namespace sd::test
