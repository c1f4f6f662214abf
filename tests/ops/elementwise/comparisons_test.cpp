#include "harness/strings.h"
#include "ops/elementwise/sampling.h"

namespace sd::test {
namespace {

void scalarPairs(Sampler& s) {
  s.add({.inputs = {s.data({}), s.data({s.n})}});
}

SAMPLES_FROM(equals, broadcastPairs);
SAMPLES_FROM(not_equals, broadcastPairs);
SAMPLES_FROM(less, broadcastPairs);
SAMPLES_FROM(less_equal, broadcastPairs);
SAMPLES_FROM(greater, broadcastPairs);
SAMPLES_FROM(greater_equal, broadcastPairs);
SAMPLES_FROM(boolean_and, broadcastPairs);
SAMPLES_FROM(boolean_or, broadcastPairs);
SAMPLES_FROM(boolean_xor, broadcastPairs);
SAMPLES_FROM(logical_and, broadcastPairs);
SAMPLES_FROM(logical_or, broadcastPairs);
SAMPLES_FROM(logical_xor, broadcastPairs);
SAMPLES_FROM(replace_nans, broadcastPairs);
SAMPLES_FROM(boolean_not, anyValues);
SAMPLES_FROM(logical_not, anyValues);
SAMPLES_FROM(isnan, anyValues);
SAMPLES_FROM(isinf, anyValues);
SAMPLES_FROM(isfinite, anyValues);
SAMPLES_FROM(is_non_decreasing, anyValues);
SAMPLES_FROM(is_strictly_increasing, anyValues);
SAMPLES_FROM(is_numeric_tensor, anyValues);
SAMPLES_FROM(eq_scalar, scalarPairs);
SAMPLES_FROM(neq_scalar, scalarPairs);
SAMPLES_FROM(lt_scalar, scalarPairs);
SAMPLES_FROM(lte_scalar, scalarPairs);
SAMPLES_FROM(gt_scalar, scalarPairs);
SAMPLES_FROM(gte_scalar, scalarPairs);

SAMPLES(check_numerics) {
  s.add({.inputs = {s.data({3, s.n}), utf8.scalar("weights")}});
}

TEST(equals, FollowsIeee) {
  EXPECT_TRUE(gives("equals", {f32({1, 2, 3, kNan, -0.0}), f32({2, 2, 2, kNan, 0})},
                    boolean({0, 1, 0, 0, 1})));
}

TEST(not_equals, FollowsIeee) {
  EXPECT_TRUE(gives("not_equals", {f32({1, 2, 3, kNan, -0.0}), f32({2, 2, 2, kNan, 0})},
                    boolean({1, 0, 1, 1, 0})));
}

TEST(less, FollowsIeee) {
  EXPECT_TRUE(gives("less", {f32({1, 2, 3, kNan, -0.0}), f32({2, 2, 2, kNan, 0})},
                    boolean({1, 0, 0, 0, 0})));
}

TEST(less_equal, FollowsIeee) {
  EXPECT_TRUE(gives("less_equal", {f32({1, 2, 3, kNan, -0.0}), f32({2, 2, 2, kNan, 0})},
                    boolean({1, 1, 0, 0, 1})));
}

TEST(greater, FollowsIeee) {
  EXPECT_TRUE(gives("greater", {f32({1, 2, 3, kNan, -0.0}), f32({2, 2, 2, kNan, 0})},
                    boolean({0, 0, 1, 0, 0})));
}

TEST(greater_equal, FollowsIeee) {
  EXPECT_TRUE(gives("greater_equal", {f32({1, 2, 3, kNan, -0.0}), f32({2, 2, 2, kNan, 0})},
                    boolean({0, 1, 1, 0, 1})));
}

TEST(less, RefusesMixedTypes) {
  EXPECT_TRUE(refuses("less", {.inputs = {f32({1}), i32({1})}}, "float32 and int32"));
}

TEST(boolean_and, TestsForZero) {
  EXPECT_TRUE(gives("boolean_and", {f32({0, 0.5, 0, 2}), f32({0, 0, 3, 1})}, f32({0, 0, 0, 1})));
}

TEST(logical_and, TakesMixedTypes) {
  EXPECT_TRUE(
      gives("logical_and", {i32({0, 4, 0, 2}), f32({0, 0, 0.5, 1})}, boolean({0, 0, 0, 1})));
}

TEST(boolean_or, TestsForZero) {
  EXPECT_TRUE(gives("boolean_or", {f32({0, 0.5, 0, 2}), f32({0, 0, 3, 1})}, f32({0, 1, 1, 1})));
}

TEST(logical_or, TakesMixedTypes) {
  EXPECT_TRUE(gives("logical_or", {i32({0, 4, 0, 2}), f32({0, 0, 0.5, 1})}, boolean({0, 1, 1, 1})));
}

TEST(boolean_xor, TestsForZero) {
  EXPECT_TRUE(gives("boolean_xor", {f32({0, 0.5, 0, 2}), f32({0, 0, 3, 1})}, f32({0, 1, 1, 0})));
}

TEST(logical_xor, TakesMixedTypes) {
  EXPECT_TRUE(
      gives("logical_xor", {i32({0, 4, 0, 2}), f32({0, 0, 0.5, 1})}, boolean({0, 1, 1, 0})));
}

TEST(boolean_not, Negates) {
  EXPECT_TRUE(gives("boolean_not", {boolean({1, 0})}, boolean({0, 1})));
}

TEST(logical_not, TestsForZero) {
  EXPECT_TRUE(gives("logical_not", {f32({0, kNan, 2})}, boolean({1, 0, 0})));
}

TEST(isnan, FindsNans) {
  EXPECT_TRUE(gives("isnan", {f16({1, kNan, -kInf})}, boolean({0, 1, 0})));
}

TEST(isinf, FindsInfinities) {
  EXPECT_TRUE(gives("isinf", {f16({1, kNan, -kInf})}, boolean({0, 0, 1})));
}

TEST(isfinite, FindsTheRest) {
  EXPECT_TRUE(gives("isfinite", {f16({1, kNan, -kInf})}, boolean({1, 0, 0})));
  EXPECT_TRUE(gives("isfinite", {u64({18446744073709551615U})}, boolean({1})));
}

TEST(replace_nans, TakesYAtNans) {
  EXPECT_TRUE(gives("replace_nans", {f16({1, kNan, -kInf}), f16({5})}, f16({1, 5, -kInf})));
}

TEST(check_numerics, QuotesTheMessage) {
  EXPECT_TRUE(gives("check_numerics", {bf16({1e30}), utf8.scalar("a")}, bf16({1e30})));
  EXPECT_TRUE(refuses("check_numerics", {.inputs = {f32({1, kInf}), utf8.scalar("in {} %s")}},
                      "an infinity: in {} %s"));
}

TEST(eq_scalar, ComparesExactly) {
  EXPECT_TRUE(gives("eq_scalar", {i64.scalar(9007199254740993), f64.scalar(9007199254740992.0)},
                    boolean.scalar(0)));
  EXPECT_TRUE(gives("eq_scalar", {i32({2, 9}), f32.scalar(2)}, boolean.scalar(1)));
}

TEST(neq_scalar, ComparesExactly) {
  EXPECT_TRUE(gives("neq_scalar", {i64.scalar(9007199254740993), f64.scalar(9007199254740992.0)},
                    boolean.scalar(1)));
  EXPECT_TRUE(gives("neq_scalar", {i32({2, 9}), f32.scalar(2)}, boolean.scalar(0)));
}

TEST(lt_scalar, ComparesExactly) {
  EXPECT_TRUE(gives("lt_scalar", {i64.scalar(9007199254740993), f64.scalar(9007199254740992.0)},
                    boolean.scalar(0)));
  EXPECT_TRUE(gives("lt_scalar", {i32({2, 9}), f32.scalar(2)}, boolean.scalar(0)));
}

TEST(lte_scalar, ComparesExactly) {
  EXPECT_TRUE(gives("lte_scalar", {i64.scalar(9007199254740993), f64.scalar(9007199254740992.0)},
                    boolean.scalar(0)));
  EXPECT_TRUE(gives("lte_scalar", {i32({2, 9}), f32.scalar(2)}, boolean.scalar(1)));
}

TEST(gt_scalar, ComparesExactly) {
  EXPECT_TRUE(gives("gt_scalar", {i64.scalar(9007199254740993), f64.scalar(9007199254740992.0)},
                    boolean.scalar(1)));
  EXPECT_TRUE(gives("gt_scalar", {i32({2, 9}), f32.scalar(2)}, boolean.scalar(0)));
}

TEST(gte_scalar, ComparesExactly) {
  EXPECT_TRUE(gives("gte_scalar", {i64.scalar(9007199254740993), f64.scalar(9007199254740992.0)},
                    boolean.scalar(1)));
  EXPECT_TRUE(gives("gte_scalar", {i32({2, 9}), f32.scalar(2)}, boolean.scalar(1)));
}

TEST(is_non_decreasing, GoesInRowMajorOrder) {
  EXPECT_TRUE(gives("is_non_decreasing", {f32({2, 2}, {1, 2, 2, kNan})}, boolean.scalar(1)));
  EXPECT_TRUE(gives("is_non_decreasing", {i32({2, 2}, {1, 3, 2, 4})}, boolean.scalar(0)));
}

TEST(is_strictly_increasing, RefutesATie) {
  EXPECT_TRUE(gives("is_strictly_increasing", {f32({1, 2, 2})}, boolean.scalar(0)));
  EXPECT_TRUE(gives("is_strictly_increasing", {f32({1, 2, 3})}, boolean.scalar(1)));
  EXPECT_TRUE(gives("is_strictly_increasing", {f32.zeros({0})}, boolean.scalar(1)));
}

TEST(is_numeric_tensor, GoesByTheType) {
  EXPECT_TRUE(gives("is_numeric_tensor", {u8({1})}, boolean.scalar(1)));
  EXPECT_TRUE(gives("is_numeric_tensor", {boolean({1})}, boolean.scalar(0)));
  EXPECT_TRUE(gives("is_numeric_tensor", {utf8({"1"})}, boolean.scalar(0)));
}

}  // namespace
}  // namespace sd::test
