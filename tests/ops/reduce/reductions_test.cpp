#include "harness/op_test.h"
#include "harness/settings.h"

namespace sd::test {
namespace {

void addReductions(Sampler& s, double low, double high) {
  s.add({.inputs = {s.data({3, s.n}, low, high)}});
  s.add({.inputs = {s.data({2, s.n, 3}, low, high)}, .ints = {0, -1}, .bools = {true}});
  s.add({.inputs = {s.data({s.n, 3}, low, high), i32({0})}});
}

void anyValues(Sampler& s) {
  addReductions(s, isUnsigned(s.type) ? 0 : -2, 2);
}

void floatValues(Sampler& s) {
  if (isFloat(s.type)) anyValues(s);
}

void probabilities(Sampler& s) {
  if (isFloat(s.type)) addReductions(s, 0.1, 0.9);
}

void factors(Sampler& s) {
  addReductions(s, 0.9, 1.1);
}

void spreads(Sampler& s) {
  if (!isFloat(s.type)) return;

  anyValues(s);
  s.add({.inputs = {s.data({s.n, 4})}, .ints = {1}, .bools = {false, true}});
}

SAMPLES_FROM(reduce_sum, anyValues);
SAMPLES_FROM(reduce_max, anyValues);
SAMPLES_FROM(reduce_min, anyValues);
SAMPLES_FROM(nanmax, anyValues);
SAMPLES_FROM(nanmin, anyValues);
SAMPLES_FROM(reduce_norm1, anyValues);
SAMPLES_FROM(reduce_sqnorm, anyValues);
SAMPLES_FROM(reduce_norm_max, anyValues);
SAMPLES_FROM(reduce_abs_min, anyValues);
SAMPLES_FROM(any, anyValues);
SAMPLES_FROM(all, anyValues);
SAMPLES_FROM(count_nonzero, anyValues);
SAMPLES_FROM(count_zero, anyValues);
SAMPLES_FROM(argmax, anyValues);
SAMPLES_FROM(argmin, anyValues);
SAMPLES_FROM(argamax, anyValues);
SAMPLES_FROM(argamin, anyValues);

SAMPLES_FROM(reduce_mean, floatValues);
SAMPLES_FROM(reduce_abs_mean, floatValues);
SAMPLES_FROM(reduce_norm2, floatValues);
SAMPLES_FROM(moments, floatValues);

SAMPLES_FROM(entropy, probabilities);
SAMPLES_FROM(log_entropy, probabilities);
SAMPLES_FROM(shannon_entropy, probabilities);

SAMPLES_FROM(reduce_prod, factors);

SAMPLES_FROM(reduce_variance, spreads);
SAMPLES_FROM(reduce_stdev, spreads);

SAMPLES(reduce_logsumexp) {
  if (!isFloat(s.type)) return;

  s.add({.inputs = {s.data({3, s.n})}});
  s.add({.inputs = {s.data({2, s.n, 3}), i32({2, 0})}, .floats = {1}});
}

SAMPLES(norm) {
  if (!isFloat(s.type)) return;

  s.add({.inputs = {s.data({3, s.n})}, .floats = {0}})
      .without(Expectation::GradientMatchesDifferences, "the result is float32");
  s.add({.inputs = {s.data({s.n, 3}), i32({0})}, .floats = {2}});
  for (const double mode : {1, 4, 5}) {
    s.add({.inputs = {s.data({3, s.n})}, .floats = {mode, 2.5}, .ints = {1}});
  }
}

TEST(reduce_sum, SumsOverTheAxes) {
  EXPECT_TRUE(isEqual(run("reduce_sum", {.inputs = {f32.counting({2, 3}, 1)}}), f32.scalar(21)));
  EXPECT_TRUE(
      isEqual(run("reduce_sum", {.inputs = {f32.counting({2, 3}, 1)}, .floats = {1}, .ints = {-1}}),
              f32({2, 1}, {6, 15})));
  EXPECT_TRUE(
      isEqual(run("reduce_sum", {.inputs = {f32({1, 2})}, .bools = {true}}), f32.scalar(3)));
}

TEST(reduce_sum, KeepsEveryBitOfIntegers) {
  EXPECT_TRUE(
      isEqual(run("reduce_sum", {.inputs = {i64({1LL << 60, 1})}}), i64.scalar((1LL << 60) + 1)));
  EXPECT_TRUE(isEqual(run("reduce_sum", {.inputs = {i8({127, 1})}}), i8.scalar(-128)));
  EXPECT_TRUE(
      isEqual(run("reduce_sum", {.inputs = {boolean.filled({256}, 1)}}), boolean.scalar(1)));
}

TEST(reduce_sum, GivesZeroForNothing) {
  EXPECT_TRUE(isEqual(run("reduce_sum", {.inputs = {f32.zeros({0, 2})}}), f32.scalar(0)));
  EXPECT_TRUE(
      isEqual(run("reduce_sum", {.inputs = {f32.zeros({0, 2})}, .ints = {0}}), f32({0, 0})));
}

TEST(reduce_sum, RefusesBadAxes) {
  EXPECT_TRUE(
      refuses("reduce_sum", {.inputs = {f32({1, 2})}, .ints = {1}}, "axis 1 is out of range"));
  EXPECT_TRUE(refuses("reduce_sum", {.inputs = {f32({1, 2})}, .ints = {0, 0}}, "too many"));
}

TEST(reduce_sum_bp, TakesASingleGradientOnlyUnderKeepDims) {
  Call call = {.inputs = {f32.zeros({2, 3}), f32({5})}, .ints = {1}};
  EXPECT_TRUE(refuses("reduce_sum_bp", call, "grad must have the shape [2]"));
  call.bools = {true};
  EXPECT_TRUE(isEqual(run("reduce_sum_bp", call), f32.filled({2, 3}, 5)));
}

TEST(reduce_mean, Averages) {
  EXPECT_TRUE(isEqual(run("reduce_mean", {.inputs = {f32({2, 2}, {3, -4, 0, 2})}, .ints = {1}}),
                      f32({-0.5, 1})));
  EXPECT_TRUE(isEqual(run("reduce_mean", {.inputs = {bf16.filled({5000}, 3)}}), bf16.scalar(3)));
  EXPECT_TRUE(isEqual(run("reduce_mean", {.inputs = {f32.zeros({0})}}), f32.scalar(kNan)));
}

TEST(reduce_mean, NeedsAFloatOutputForIntegers) {
  Arrays mean = {f32.scalar(0)};
  runInto("reduce_mean", {.inputs = {i32({1, 2})}}, mean);
  EXPECT_TRUE(isEqual(mean[0], f32.scalar(1.5)));
  EXPECT_TRUE(refuses("reduce_mean", {.inputs = {i32({1, 2})}}, "float output"));
}

TEST(reduce_prod, Multiplies) {
  EXPECT_TRUE(isEqual(run("reduce_prod", {.inputs = {f32({2, 2}, {3, -4, 0, 2})}, .ints = {1}}),
                      f32({-12, 0})));
  EXPECT_TRUE(isEqual(run("reduce_prod", {.inputs = {i32.zeros({0})}}), i32.scalar(1)));
}

TEST(reduce_prod_bp, IsRightAtZeros) {
  EXPECT_TRUE(isEqual(run("reduce_prod_bp",
                          {.inputs = {f32({2, 3}, {2, 0, 3, 0, 0, 5}), f32({2, 2})}, .ints = {1}}),
                      f32({2, 3}, {0, 12, 0, 0, 0, 0})));
}

TEST(reduce_max, GivesTheTrueExtreme) {
  EXPECT_TRUE(isEqual(run("reduce_max", {.inputs = {f32({2, 2}, {3, -4, 0, 2})}, .ints = {1}}),
                      f32({3, 2})));
  EXPECT_TRUE(isEqual(run("reduce_max", {.inputs = {u8({0, 0})}}), u8.scalar(0)));
  EXPECT_TRUE(isEqual(run("reduce_max", {.inputs = {i8({-128})}}), i8.scalar(-128)));
  EXPECT_TRUE(isEqual(run("reduce_max", {.inputs = {boolean({0, 0})}}), boolean.scalar(0)));
  EXPECT_TRUE(isEqual(run("reduce_max", {.inputs = {f16({-kInf})}}), f16.scalar(-kInf)));
  EXPECT_TRUE(isEqual(run("reduce_max", {.inputs = {f32({1, kNan, 2})}}), f32.scalar(kNan)));
}

TEST(reduce_max, GivesTheLowestValueForNothing) {
  EXPECT_TRUE(isEqual(run("reduce_max", {.inputs = {f32.zeros({0})}}), f32.scalar(-kInf)));
  EXPECT_TRUE(isEqual(run("reduce_max", {.inputs = {f16.zeros({0})}}), f16.scalar(-65504)));
  EXPECT_TRUE(isEqual(run("reduce_max", {.inputs = {i8.zeros({0})}}), i8.scalar(-127)));
}

TEST(reduce_max_bp, FavoursTheFirstOfATie) {
  EXPECT_TRUE(
      isEqual(run("reduce_max_bp", {.inputs = {f32({1, 5, 5}), f32.scalar(2)}}), f32({0, 2, 0})));
}

TEST(reduce_min, GivesTheSmallest) {
  EXPECT_TRUE(isEqual(run("reduce_min", {.inputs = {f32({2, 2}, {3, -4, 0, 2})}, .ints = {1}}),
                      f32({-4, 0})));
}

TEST(nanmax, SkipsNan) {
  EXPECT_TRUE(isEqual(run("nanmax", {.inputs = {f32({kNan, 1, 2, kNan})}}), f32.scalar(2)));
}

TEST(nanmin, SkipsNan) {
  EXPECT_TRUE(isEqual(run("nanmin", {.inputs = {f32({kNan, 1, 2, kNan})}}), f32.scalar(1)));
}

TEST(reduce_norm1, SumsMagnitudes) {
  EXPECT_TRUE(isEqual(run("reduce_norm1", {.inputs = {f32({2, 2}, {3, -4, 0, 2})}, .ints = {1}}),
                      f32({7, 2})));
}

TEST(reduce_abs_mean, AveragesMagnitudes) {
  EXPECT_TRUE(isEqual(run("reduce_abs_mean", {.inputs = {f32({2, 2}, {3, -4, 0, 2})}, .ints = {1}}),
                      f32({3.5, 1})));
}

TEST(reduce_norm2, IsEuclidean) {
  EXPECT_TRUE(isEqual(run("reduce_norm2", {.inputs = {f32({2, 2}, {3, -4, 0, 2})}, .ints = {1}}),
                      f32({5, 2})));
}

TEST(reduce_sqnorm, SumsSquares) {
  EXPECT_TRUE(isEqual(run("reduce_sqnorm", {.inputs = {f32({2, 2}, {3, -4, 0, 2})}, .ints = {1}}),
                      f32({25, 4})));
}

TEST(reduce_norm_max, GivesTheLargestMagnitude) {
  EXPECT_TRUE(isEqual(run("reduce_norm_max", {.inputs = {f32({2, 2}, {3, -4, 0, 2})}, .ints = {1}}),
                      f32({4, 2})));
}

TEST(reduce_abs_min, IsNotFooledByTheLowestInteger) {
  EXPECT_TRUE(isEqual(run("reduce_abs_min", {.inputs = {i8({-128, -3, 4})}}), i8.scalar(3)));
}

TEST(entropy, CountsZeroAsNothing) {
  EXPECT_TRUE(isClose(run("entropy", {.inputs = {f64({0.5, 0, 0.5})}}), f64.scalar(std::log(2))));
}

TEST(log_entropy, IsTheLogarithm) {
  EXPECT_TRUE(isClose(run("log_entropy", {.inputs = {f64({0.5, 0, 0.5})}}),
                      f64.scalar(std::log(std::log(2)))));
}

TEST(shannon_entropy, IsInBits) {
  EXPECT_TRUE(isClose(run("shannon_entropy", {.inputs = {f64.filled({8}, 0.125)}}), f64.scalar(3)));
}

TEST(any, LooksForOneNonZero) {
  EXPECT_TRUE(isEqual(run("any", {.inputs = {f32({2, 2}, {0, 0.25, 0, 0})}, .ints = {1}}),
                      boolean({1, 0})));
}

TEST(all, LooksForOneZero) {
  EXPECT_TRUE(
      isEqual(run("all", {.inputs = {f32({2, 2}, {3, -4, 0, 2})}, .ints = {1}}), boolean({1, 0})));
}

TEST(count_nonzero, CountsNan) {
  EXPECT_TRUE(isEqual(run("count_nonzero", {.inputs = {f32({0, kNan, -0.0, 2})}}), i64.scalar(2)));
}

TEST(count_nonzero, CountsLongRows) {
  const NDArray x = f32.counting({3, 5000}, -7000);
  forEachVectorTarget([&] {
    EXPECT_TRUE(
        isEqual(run("count_nonzero", {.inputs = {x}, .ints = {1}}), i64({5000, 4999, 5000})));
  });
}

TEST(count_zero, CountsZeros) {
  EXPECT_TRUE(isEqual(run("count_zero", {.inputs = {f32({2, 2}, {3, -4, 0, 2})}, .ints = {1}}),
                      i64({0, 1})));
}

TEST(reduce_logsumexp, ShiftsEachSlice) {
  EXPECT_TRUE(
      isClose(run("reduce_logsumexp",
                  {.inputs = {f32({3, 2}, {1000, 1000, -500, -500, -kInf, -kInf})}, .ints = {1}}),
              f32({1000 + std::log(2), -500 + std::log(2), -kInf})));
}

TEST(argmin, FindsTheFirstSmallest) {
  EXPECT_TRUE(isEqual(run("argmin", {.inputs = {i32({2, -1, -1})}}), i64.scalar(1)));
}

TEST(argamax, ComparesMagnitudes) {
  EXPECT_TRUE(isEqual(run("argamax", {.inputs = {i8({127, -128, 5})}}), i64.scalar(1)));
}

TEST(argamin, ComparesMagnitudesFromTheStart) {
  EXPECT_TRUE(isEqual(run("argamin", {.inputs = {f32({-3, 2, -1, 1})}}), i64.scalar(2)));
}

TEST(reduce_variance, IsStableFarFromZero) {
  EXPECT_TRUE(isClose(run("reduce_variance", {.inputs = {f64({1e12 + 1, 1e12 + 2, 1e12 + 3})},
                                              .bools = {false, true}}),
                      f64.scalar(1)));
  EXPECT_TRUE(
      isEqual(run("reduce_variance", {.inputs = {f32({7})}, .floats = {0, 1}}), f32.scalar(0)));
}

TEST(reduce_variance_bp, HasFullPrecision) {
  EXPECT_TRUE(isClose(run("reduce_variance_bp", {.inputs = {f64({0, 3, 6}), f64.scalar(1)}}),
                      f64({-2, 0, 2})));
}

TEST(reduce_stdev, IsTheRootOfTheVariance) {
  EXPECT_TRUE(isEqual(run("reduce_stdev", {.inputs = {f32({2, 2}, {3, -4, 0, 2})}, .ints = {1}}),
                      f32({3.5, 1})));
}

TEST(moments, GivesMeanAndVariance) {
  const Arrays results = runAll("moments", {.inputs = {f32({2, 2}, {3, -4, 0, 2})}, .ints = {1}});
  EXPECT_TRUE(isEqual(results[0], f32({-0.5, 1})));
  EXPECT_TRUE(isEqual(results[1], f32({12.25, 1})));
}

TEST(norm, HasEveryMode) {
  EXPECT_TRUE(
      isEqual(run("norm", {.inputs = {f32({2, 2}, {3, -4, 0, 2})}, .floats = {1}, .ints = {1}}),
              f32({5, 2})));
  EXPECT_TRUE(
      isEqual(run("norm", {.inputs = {f32({2, 2}, {3, -4, 0, 2})}, .floats = {2}, .ints = {1}}),
              f32({7, 2})));
  EXPECT_TRUE(isEqual(run("norm", {.inputs = {f64({1, -9})}, .floats = {4}, .ints = {2147483647}}),
                      f32.scalar(9)));
  EXPECT_TRUE(isClose(
      run("norm", {.inputs = {f32({1, 3}, {3, -4, 5})}, .floats = {5, 3}, .ints = {1}}), f32({6})));
  EXPECT_TRUE(refuses("norm", {.inputs = {f32({1})}, .floats = {0}}, "two axes"));
  EXPECT_TRUE(refuses("norm", {.inputs = {f32({2, 2}, {3, -4, 0, 2})}, .floats = {5}}, "needs p"));
}

TEST(argmax, FindsTheFirstLargest) {
  EXPECT_TRUE(isEqual(run("argmax", {.inputs = {f32({2, 3}, {1, 5, 5, kNan, 0, 2})}, .ints = {1}}),
                      i64({1, 2})));
  EXPECT_TRUE(isEqual(run("argmax", {.inputs = {u8({0, 1})}, .bools = {true}, .dtypes = {INT32}}),
                      i32.scalar(1)));
  EXPECT_TRUE(
      isEqual(run("argmax", {.inputs = {i64({1LL << 60, (1LL << 60) + 1})}}), i64.scalar(1)));
  EXPECT_TRUE(refuses("argmax", {.inputs = {f32.zeros({2, 0})}, .ints = {1}}, "empty slice"));
}

}  // namespace
}  // namespace sd::test
