#include "ops/elementwise/sampling.h"

namespace sd::test {
namespace {

void insideTheUnitInterval(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n}, -0.9, 0.9)}});
}

SAMPLES_FROM(square, anyValues);
SAMPLES_FROM(exp, anyValues);
SAMPLES_FROM(expm1, anyValues);
SAMPLES_FROM(sin, anyValues);
SAMPLES_FROM(cos, anyValues);
SAMPLES_FROM(atan, anyValues);
SAMPLES_FROM(sinh, anyValues);
SAMPLES_FROM(cosh, anyValues);
SAMPLES_FROM(asinh, anyValues);
SAMPLES_FROM(erf, anyValues);
SAMPLES_FROM(erfc, anyValues);
SAMPLES_FROM(sqrt, positiveValues);
SAMPLES_FROM(rsqrt, positiveValues);
SAMPLES_FROM(reciprocal, positiveValues);
SAMPLES_FROM(log, positiveValues);
SAMPLES_FROM(Log1p, positiveValues);
SAMPLES_FROM(tan, insideTheUnitInterval);
SAMPLES_FROM(asin, insideTheUnitInterval);
SAMPLES_FROM(acos, insideTheUnitInterval);
SAMPLES_FROM(atanh, insideTheUnitInterval);
SAMPLES_FROM(tf_atan2, broadcastPairs);
SAMPLES_FROM(Pow, positivePairs);

SAMPLES(acosh) {
  s.add({.inputs = {s.data({3, s.n}, 1.25, 4)}});
}

SAMPLES(log_base) {
  s.add({.inputs = {s.data({3, s.n}, 0.25, 4), s.data({3, 1}, 1.5, 4)}});
}

TEST(exp, HasItsKnownValues) {
  EXPECT_TRUE(givesAbout("exp", {f64({-0.75, 0.125, 0.5})},
                         f64({0.4723665527410147, 1.1331484530668263, 1.6487212707001282})));
}

TEST(expm1, HasItsKnownValues) {
  EXPECT_TRUE(givesAbout("expm1", {f64({-0.75, 0.125, 0.5})},
                         f64({-0.5276334472589853, 0.13314845306682632, 0.6487212707001282})));
}

TEST(sin, HasItsKnownValues) {
  EXPECT_TRUE(givesAbout("sin", {f64({-0.75, 0.125, 0.5})},
                         f64({-0.6816387600233341, 0.12467473338522769, 0.479425538604203})));
}

TEST(cos, HasItsKnownValues) {
  EXPECT_TRUE(givesAbout("cos", {f64({-0.75, 0.125, 0.5})},
                         f64({0.7316888688738209, 0.992197667229329, 0.8775825618903728})));
}

TEST(tan, HasItsKnownValues) {
  EXPECT_TRUE(givesAbout("tan", {f64({-0.75, 0.125, 0.5})},
                         f64({-0.9315964599440725, 0.12565513657513097, 0.5463024898437905})));
}

TEST(asin, HasItsKnownValues) {
  EXPECT_TRUE(givesAbout("asin", {f64({-0.75, 0.125, 0.5})},
                         f64({-0.848062078981481, 0.1253278311680654, 0.5235987755982989})));
}

TEST(acos, HasItsKnownValues) {
  EXPECT_TRUE(givesAbout("acos", {f64({-0.75, 0.125, 0.5})},
                         f64({2.4188584057763776, 1.4454684956268313, 1.0471975511965979})));
}

TEST(atan, HasItsKnownValues) {
  EXPECT_TRUE(givesAbout("atan", {f64({-0.75, 0.125, 0.5})},
                         f64({-0.6435011087932844, 0.12435499454676144, 0.4636476090008061})));
}

TEST(sinh, HasItsKnownValues) {
  EXPECT_TRUE(givesAbout("sinh", {f64({-0.75, 0.125, 0.5})},
                         f64({-0.82231673193583, 0.12532577524111546, 0.5210953054937474})));
}

TEST(cosh, HasItsKnownValues) {
  EXPECT_TRUE(givesAbout("cosh", {f64({-0.75, 0.125, 0.5})},
                         f64({1.2946832846768448, 1.0078226778257109, 1.1276259652063807})));
}

TEST(asinh, HasItsKnownValues) {
  EXPECT_TRUE(givesAbout("asinh", {f64({-0.75, 0.125, 0.5})},
                         f64({-0.6931471805599453, 0.12467674692144275, 0.48121182505960347})));
}

TEST(atanh, HasItsKnownValues) {
  EXPECT_TRUE(givesAbout("atanh", {f64({-0.75, 0.125, 0.5})},
                         f64({-0.9729550745276566, 0.12565721414045303, 0.5493061443340549})));
}

TEST(erf, HasItsKnownValues) {
  EXPECT_TRUE(givesAbout("erf", {f64({-0.75, 0.125, 0.5})},
                         f64({-0.7111556336535151, 0.1403162048013338, 0.5204998778130465})));
}

TEST(erfc, HasItsKnownValues) {
  EXPECT_TRUE(givesAbout("erfc", {f64({-0.75, 0.125, 0.5})},
                         f64({1.7111556336535152, 0.8596837951986662, 0.4795001221869535})));
}

TEST(acosh, HasItsKnownValues) {
  EXPECT_TRUE(
      givesAbout("acosh", {f64({1, 2, 9})}, f64({0, 1.3169578969248168, 2.8872709503576206})));
}

TEST(sqrt, HasItsKnownValues) {
  EXPECT_TRUE(givesAbout("sqrt", {f64({0.25, 2, 9})}, f64({0.5, 1.4142135623730951, 3})));
}

TEST(rsqrt, HasItsKnownValues) {
  EXPECT_TRUE(
      givesAbout("rsqrt", {f64({0.25, 2, 9})}, f64({2, 0.7071067811865476, 0.3333333333333333})));
}

TEST(reciprocal, HasItsKnownValues) {
  EXPECT_TRUE(givesAbout("reciprocal", {f64({0.25, 2, 9})}, f64({4, 0.5, 0.1111111111111111})));
}

TEST(log, HasItsKnownValues) {
  EXPECT_TRUE(givesAbout("log", {f64({0.25, 2, 9})},
                         f64({-1.3862943611198906, 0.6931471805599453, 2.1972245773362196})));
}

TEST(log_base, HasItsKnownValues) {
  EXPECT_TRUE(givesAbout("log_base", {f64({8, 0.01}), f64({2, 10})}, f64({3, -2})));
}

TEST(tf_atan2, HasItsKnownValues) {
  EXPECT_TRUE(givesAbout("tf_atan2", {f64({1, -1}), f64({-2, 3})},
                         f64({2.677945044588987, -0.3217505543966422})));
}

TEST(Pow, HasItsKnownValues) {
  EXPECT_TRUE(
      givesAbout("Pow", {f64({2, -3, 0}), f64({0.5, 3, 0})}, f64({1.4142135623730951, -27, 1})));
}

TEST(Log1p, IsAccurateNearZero) {
  EXPECT_TRUE(gives("Log1p", {f32({1e-20, -1, -2})}, f32({1e-20, -kInf, kNan})));
}

TEST(square, IsExactForIntegers) {
  EXPECT_TRUE(gives("square", {i32({4097, 65536})}, i32({16785409, 0})));
}

TEST(Pow, IsExactForIntegers) {
  EXPECT_TRUE(gives("Pow", {i64({3, 2, -1, -1, 0}), i64({39, -1, -3, -4, 0})},
                    i64({4052555153018976267, 0, -1, 1, 1})));
  EXPECT_TRUE(refuses("Pow", {.inputs = {i32({0}), i32({-1})}}, "division by zero"));
}

TEST(Pow_bp, IsFiniteAtZero) {
  const Arrays gradients =
      runAll("Pow_bp", {.inputs = {f32({0, 0, -2}), f32({0, 2, 2}), f32({1, 1, 1})}});
  EXPECT_TRUE(isEqual(gradients[0], f32({0, 0, -4})));
  EXPECT_TRUE(isEqual(gradients[1], f32({0, 0, 0})));
}

}  // namespace
}  // namespace sd::test
