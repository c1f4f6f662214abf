#include "ops/elementwise/sampling.h"

namespace sd::test {
namespace {

SAMPLES_FROM(lgamma, positiveValues);
SAMPLES_FROM(digamma, positiveValues);
SAMPLES_FROM(igamma, positivePairs);
SAMPLES_FROM(igammac, positivePairs);

SAMPLES(polygamma) {
  s.add({.inputs = {s.indices({2, s.n}, 4, s.type), s.data({2, s.n}, 1, 4)}});
}

SAMPLES(zeta) {
  s.add({.inputs = {s.data({2, s.n}, 1.5, 4), s.data({2, s.n}, 0.5, 4)}});
}

SAMPLES(betainc) {
  s.add({.inputs = {s.data({s.n}, 0.5, 4), s.data({s.n}, 0.5, 4), s.data({s.n}, 0.05, 0.95)}});
}

TEST(lgamma, HasItsKnownValues) {
  EXPECT_TRUE(isClose(run("lgamma", {.inputs = {f64({-2.5, 0.5, 30})}}),
                      f64({-0.056243716497674054, 0.5723649429247001, 71.25703896716801}), 1e-12));
}

TEST(digamma, HasItsKnownValues) {
  EXPECT_TRUE(
      isClose(run("digamma", {.inputs = {f64({-2.25, 0.001, 1, 50})}}),
              f64({4.158583564657972, -1000.5755719318103, -0.5772156649015329, 3.901989673427892}),
              1e-12));
}

TEST(digamma, IsInfiniteAtThePoles) {
  EXPECT_TRUE(gives("digamma", {f32({0, -3})}, f32({kInf, kInf})));
}

TEST(digamma_bp, HasItsKnownValues) {
  EXPECT_TRUE(isClose(run("digamma_bp", {.inputs = {f64({-2.25, 0.5}), f64({1, 1})}}),
                      f64({19.37941051186914, 4.934802200544679}), 1e-12));
}

TEST(polygamma, HasItsKnownValues) {
  EXPECT_TRUE(isClose(
      run("polygamma", {.inputs = {f64({0, 1, 2, 5, 40, 200}), f64({2, 0.5, 3, 20, 15, 70})}}),
      f64({0.42278433509846713, 4.934802200544679, -0.15411380631918858, 8.48426620615823e-06,
           -0.5300413810693535, -11431.340361129758}),
      1e-12));
}

TEST(polygamma, ChecksEveryElement) {
  EXPECT_TRUE(gives("polygamma", {f32({1.5}), f32({1})}, f32({kNan})));
  EXPECT_TRUE(refuses("polygamma", {.inputs = {f32({1, 1}), f32({1, 0})}}, "greater than 0"));
  EXPECT_TRUE(refuses("polygamma", {.inputs = {f32({-1}), f32({1})}}, "negative"));
}

TEST(zeta, HasItsKnownValues) {
  EXPECT_TRUE(isClose(
      run("zeta", {.inputs = {f64({2, 1.001, 3.5, 30, 2}), f64({1, 2, 0.25, 1.5, 1000000})}}),
      f64({1.6449340668482264, 999.5772884760116, 128.54695896428436, 5.215096203815732e-06,
           1.0000005000001667e-06}),
      1e-12));
}

TEST(zeta, RefusesValuesOutsideItsDomain) {
  EXPECT_TRUE(refuses("zeta", {.inputs = {f32({1}), f32({1})}}, "x must be greater than 1"));
  EXPECT_TRUE(refuses("zeta", {.inputs = {f32({2}), f32({kNan})}}, "q must be greater than 0"));
}

TEST(igamma, HasItsKnownValues) {
  EXPECT_TRUE(isClose(
      run("igamma", {.inputs = {f64({1, 1, 0.5, 50, 2000, 30}), f64({0.5, 15, 2, 45, 2050, 100})}}),
      f64({0.3934693402873666, 0.9999996940976795, 0.9544997361036416, 0.24680203440017026,
           0.8678507404035056, 0.9999999999999999}),
      1e-12));
}

TEST(igamma, HasItsLimits) {
  EXPECT_TRUE(gives("igamma", {f32({1, 1, 0, 1e-20}), f32({0, kInf, 1, 1})}, f32({0, 1, 1, 1})));
}

TEST(igamma, IsNanOutsideItsDomain) {
  const NDArray a = f32({-0.5, -2, 1, 0, kInf});
  const NDArray x = f32({0, 1, -1, 0, kInf});
  EXPECT_TRUE(gives("igamma", {a, x}, f32.filled({5}, kNan)));
  EXPECT_TRUE(gives("igammac", {a, x}, f32.filled({5}, kNan)));
  EXPECT_TRUE(gives("igamma_bp", {f32({-2, 0}), f32({1, 0}), f32({1, 1})}, f32({kNan, kNan})));
}

/// Each value has 12 right digits, however small it is.
void expectDigits(const char* op, const Arrays& inputs, const NDArray& expected) {
  const NDArray ratios = run("divide", {.inputs = {run(op, {.inputs = inputs}), expected}});
  EXPECT_TRUE(isClose(ratios, f64.filled(expected.dims(), 1), 1e-12));
}

TEST(igammac, IsAccurateForATinyShape) {
  expectDigits("igammac",
               {f64({1e-300, 1e-20, 1e-07, 1e-07, 0.009}), f64({0.5, 1e-30, 1.0, 30.0, 0.01})},
               f64({5.597735947761608e-301, 6.850033712491984e-19, 2.193839568430238e-08,
                    3.0215532222555807e-22, 0.035752136754313275}));
  expectDigits("igammac_bp", {f64({1e-20}), f64({1}), f64({1})}, f64({-1e-20 / std::exp(1)}));
}

TEST(betainc, IsAccurateForTinyShapes) {
  expectDigits(
      "betainc",
      {f64({1e-17, 1e-20, 2.0, 50.0, 1e-05, 1e-320}), f64({2.0, 1e-20, 1e-10, 1e-200, 1e-25, 3.0}),
       f64({0.1, 0.3, 0.9, 0.999, 0.3, 0.01})},
      f64({1.0, 0.5, 1.4025850929361836e-10, 2.476968029396103e-200, 9.999915270183186e-21, 1.0}));
}

TEST(igammac, HasItsKnownValues) {
  EXPECT_TRUE(isClose(run("igammac", {.inputs = {f64({1, 1, 0.5, 50, 2000, 30}),
                                                 f64({0.5, 15, 2, 45, 2050, 100})}}),
                      f64({0.6065306597126334, 3.059023205018258e-07, 0.04550026389635842,
                           0.7531979655998298, 0.13214925959649443, 5.893259698661473e-17}),
                      1e-12));
}

TEST(betainc, HasItsKnownValues) {
  EXPECT_TRUE(
      isClose(run("betainc", {.inputs = {f64({2, 0.5, 30, 500, 3, 3}), f64({3, 0.5, 2, 600, 3, 4}),
                                         f64({0.25, 0.9, 0.95, 0.45, 0.5, 1})}}),
              f64({0.26171875, 0.7951672353008665, 0.5365969098573434, 0.3816937336648402, 0.5, 1}),
              1e-12));
}

TEST(betainc, RefusesValuesOutsideItsDomain) {
  EXPECT_TRUE(
      refuses("betainc", {.inputs = {f32({0}), f32({1}), f32({0.5})}}, "a must be greater than 0"));
  EXPECT_TRUE(refuses("betainc", {.inputs = {f32({1}), f32({1}), f32({1.5})}}, "[0, 1]"));
}

}  // namespace
}  // namespace sd::test
