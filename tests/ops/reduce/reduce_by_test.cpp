#include <limits>

#include "harness/op_test.h"

namespace sd::test {
namespace {

enum Statistic { Sum, Mean, Product, Max, Min, Norm1, Norm2, SquaredNorm, LogSumExp };

SAMPLES(reduce_by) {
  for (LongType statistic = Sum; statistic <= LogSumExp; ++statistic) {
    const double spread = statistic == Product ? 0.1 : 1;
    const auto data = [&](DimSpan dims) { return s.data(dims, 1 - spread, 1 + spread); };
    s.add({.inputs = {data({2, s.n, 3})}, .ints = {statistic, 0, -1}, .bools = {true}});
    s.add({.inputs = {data({3, s.n}), i32({0})}, .ints = {statistic}});
    s.add({.inputs = {data({s.n})}, .ints = {statistic}, .bools = {false, true}});
  }
}

TEST(reduce_by, HasEveryStatistic) {
  const double expected[] = {-1, -0.5, -12, 3, -4, 7, 5, 25, std::log(std::exp(3) + std::exp(-4))};
  for (LongType statistic = Sum; statistic <= LogSumExp; ++statistic) {
    EXPECT_TRUE(isClose(run("reduce_by", {.inputs = {f64({3, -4})}, .ints = {statistic}}),
                        f64.scalar(expected[statistic])));
  }
  EXPECT_TRUE(refuses("reduce_by", {.inputs = {f32({1})}, .ints = {9}}, "statistic"));
}

TEST(reduce_by, TakesNoAxesForAllOrForNone) {
  Call call = {.inputs = {f32({3, -4}), i64.zeros({0})}, .ints = {SquaredNorm}, .bools = {true}};
  EXPECT_TRUE(isEqual(run("reduce_by", call), f32({25})));
  call.bools.push_back(true);
  EXPECT_TRUE(isEqual(run("reduce_by", call), f32({9, 16})));
}

TEST(reduce_by, TruncatesIntegers) {
  EXPECT_TRUE(
      isEqual(run("reduce_by", {.inputs = {i32({2, 2}, {1, 2, -1, -4})}, .ints = {Mean, 1}}),
              i32({1, -2})));
}

TEST(reduce_by, GivesTheLimitsForNothing) {
  EXPECT_TRUE(
      isEqual(run("reduce_by", {.inputs = {f16.zeros({0})}, .ints = {Min}}), f16.scalar(kInf)));
  EXPECT_TRUE(isEqual(run("reduce_by", {.inputs = {i64.zeros({0})}, .ints = {Max}}),
                      i64.scalar(std::numeric_limits<LongType>::min())));
  EXPECT_TRUE(isEqual(run("reduce_by", {.inputs = {boolean.zeros({0})}, .ints = {Min}}),
                      boolean.scalar(1)));
}

}  // namespace
}  // namespace sd::test
