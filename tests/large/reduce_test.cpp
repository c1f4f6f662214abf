// Reductions over more elements than 32 bits can count.
#include <gtest/gtest.h>

#include <cstdint>
#include <cstring>

#include "ndops/declarable_op.h"
#include "ndops/op_registrator.h"

namespace sd::test {
namespace {

constexpr LongType kHalfOfHuge = (LongType{1} << 30) + 5;
constexpr LongType kLatePosition = (LongType{1} << 31) + 3;

/// Ones, but for two 7s past 2^31.
NDArray hugeOnes(DimSpan dims) {
  NDArray x = NDArray::uninitialized(Shape(INT8, dims));
  std::memset(x.bytes(), 1, x.lengthOf());
  x.p(kLatePosition, 7);
  x.p(kLatePosition + 2, 7);
  return x;
}

NDArray reducedBy(const char* op, const NDArray& x, const std::vector<LongType>& axes = {}) {
  Context block;
  block.setInput(0, x.view());
  block.setIArguments(axes);
  EXPECT_EQ(ops::OpRegistrator::getInstance().requireOperation(op).execute(&block), Status::OK);
  return block.output(0);
}

TEST(LargeReductions, TakeInEveryElement) {
  const NDArray x = hugeOnes({2 * kHalfOfHuge});
  EXPECT_EQ(reducedBy("reduce_sum", x).e<int>(0), static_cast<std::int8_t>(x.lengthOf() + 12));
  EXPECT_EQ(reducedBy("reduce_max", x).e<int>(0), 7);
  EXPECT_EQ(reducedBy("count_nonzero", x).e<LongType>(0), x.lengthOf());
  EXPECT_EQ(reducedBy("argmax", x).e<LongType>(0), kLatePosition);
}

TEST(LargeReductions, ReachRowsPastTheLimit) {
  const NDArray x = hugeOnes({2, kHalfOfHuge});
  EXPECT_EQ(reducedBy("reduce_max", x, {1}).asVectorT<int>(), (std::vector{1, 7}));
  EXPECT_EQ(reducedBy("argmax", x, {1}).asVectorT<LongType>(),
            (std::vector<LongType>{0, kLatePosition - kHalfOfHuge}));
}

}  // namespace
}  // namespace sd::test
