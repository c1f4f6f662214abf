#include "array/NDArray.h"
#include "harness/op_test.h"

namespace sd::test {
namespace {

TEST(ArrayOperators, BroadcastAndTakeNumbersOnEitherSide) {
  const NDArray x = f32({2, 2}, {1, 2, 3, 4});

  EXPECT_TRUE(isEqual(x + f32({10, 20}), f32({2, 2}, {11, 22, 13, 24})));
  EXPECT_TRUE(isEqual(f32({2, 1}, {10, 20}) - x, f32({2, 2}, {9, 8, 17, 16})));
  EXPECT_TRUE(isEqual(x * 2 - 1.0, f32({2, 2}, {1, 3, 5, 7})));
  EXPECT_TRUE(isEqual(12 / x, f32({2, 2}, {12, 6, 4, 3})));
  EXPECT_TRUE(isEqual(-x, f32({2, 2}, {-1, -2, -3, -4})));
  EXPECT_THROW(x + f32({1, 2, 3}), Error);
}

TEST(ArrayOperators, CompoundFormsWriteThroughViews) {
  const NDArray x = i32({2, 2}, {1, 2, 3, 4});
  views::pick(x, 1, 0) *= 10;
  x += i32({1, 2});

  EXPECT_TRUE(isEqual(x, i32({2, 2}, {11, 4, 31, 6})));
  EXPECT_THROW(views::pick(x, 0, 0) += x, Error);
  EXPECT_THROW(x /= 0, Error);
}

TEST(ArrayOperators, KeepEmptyArraysEmpty) {
  EXPECT_TRUE(isEqual(f32.zeros({0, 3}) + f32({1, 2, 3}), f32.zeros({0, 3})));
  EXPECT_TRUE((NDArray() * 2).shape().isShapeless());
}

TEST(ArrayMembers, TransformsChooseTheirResultType) {
  EXPECT_TRUE(isEqual(i32({-4, 9}).transform(transform::Abs), i32({4, 9})));
  EXPECT_TRUE(isEqual(i32({4, 9}).transform(transform::Sqrt), f32({2, 3})));
  EXPECT_TRUE(isEqual(f64({kNan, 1}).transform(transform::IsNan), boolean({1, 0})));
}

TEST(ArrayMembers, ScalarPairwiseAndBroadcastOps) {
  const NDArray x = f64({2, 2}, {1, 2, 3, 4});
  const NDArray z = x.like();

  x.applyScalar(scalar::ReverseSubtract, 10, z);
  EXPECT_TRUE(isEqual(z, f64({2, 2}, {9, 8, 7, 6})));

  z.applyPairwiseTransform(pairwise::Multiply, x);
  EXPECT_TRUE(isEqual(z, f64({2, 2}, {9, 16, 21, 24})));

  x.applyBroadcast(broadcast::Add, {0}, f64({10, 20}), z);
  EXPECT_TRUE(isEqual(z, f64({2, 2}, {11, 12, 23, 24})));

  EXPECT_TRUE(isEqual(x.applyTrueBroadcast(BroadcastOpsTuple(broadcast::LessThan), f64({2, 5})),
                      boolean({2, 2}, {1, 1, 0, 1})));
}

TEST(ArrayMembers, Reductions) {
  const NDArray x = i32({2, 3}, {1, 5, 0, 4, 2, 6});

  EXPECT_TRUE(isEqual(x.reduceNumber(reduce::Sum), i32.scalar(18)));
  EXPECT_TRUE(isEqual(x.reduceNumber(reduce::CountNonZero), i64.scalar(5)));
  EXPECT_TRUE(isEqual(x.reduceAlongDimension(reduce::Mean, {-1}, true), f32({2, 1}, {2, 4})));
  EXPECT_TRUE(isEqual(x.reduceAlongDimension(reduce::All, {0}), boolean({1, 1, 0})));
  EXPECT_TRUE(isEqual(x.applyIndexReduce(indexreduce::IndexMax, {1}), i64({1, 2})));
  EXPECT_TRUE(isClose(x.applyReduce3(reduce3::Dot, x, {1}), f32({26, 56})));
  EXPECT_TRUE(
      isClose(x.varianceAlongDimension(variance::SummaryStatsVariance, true, {1}), f32({7, 4})));
}

TEST(ArrayMembers, EqualsToForgivesOnlyRounding) {
  EXPECT_TRUE(f32({1, 1e6, kInf}).equalsTo(f32({1.000001, 1e6 + 1, kInf})));
  EXPECT_FALSE(f32({1}).equalsTo(f32({1.001})));
  EXPECT_FALSE(f32({kInf}).equalsTo(f32({1})));
  EXPECT_FALSE(f32({kNan}).equalsTo(f32({kNan})));
  EXPECT_FALSE(f32({1}).equalsTo(f64({1})));
  EXPECT_FALSE(i64({1LL << 60}).equalsTo(i64({(1LL << 60) + 1})));
}

}  // namespace
}  // namespace sd::test
