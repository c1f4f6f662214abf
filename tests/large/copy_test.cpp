// Copies of more than 2^31 elements, whose offsets do not fit 32 bits. They need 4.3 GB.
#include <gtest/gtest.h>

#include <cstdint>
#include <cstring>
#include <vector>

#include "ndops/op_registrator.h"
#include "ndops/views.h"

namespace sd::test {
namespace {

constexpr LongType kRows = 32771;
constexpr LongType kColumns = 65539;
constexpr LongType kLength = kRows * kColumns;
static_assert(kLength > LongType{1} << 31);

/// A prime, so that an offset that wraps around at a power of two finds another value.
constexpr LongType kPeriod = 251;

/// Element k of the input is k % kPeriod.
class LargeCopy : public testing::Test {
 protected:
  LargeCopy() : cycle_(kColumns + kPeriod) {
    for (LongType k = 0; k < std::ssize(cycle_); ++k) cycle_[k] = valueAt(k);
    for (LongType row = 0; row < kRows; ++row) {
      std::memcpy(x_.bytes() + row * kColumns, valuesFrom(row * kColumns), kColumns);
    }
  }

  static std::int8_t valueAt(LongType position) {
    return static_cast<std::int8_t>(position % kPeriod);
  }

  /// A row's worth of the input's elements.
  const std::int8_t* valuesFrom(LongType position) const { return &cycle_[position % kPeriod]; }

  const std::int8_t* outputOf(const char* op, std::vector<NDArray> inputs,
                              const std::vector<LongType>& ints) {
    graph::Context block;
    for (int k = 0; k < std::ssize(inputs); ++k) block.setInput(k, std::move(inputs[k]));
    block.setIArguments(ints);
    EXPECT_EQ(ops::OpRegistrator::getInstance().requireOperation(op).execute(&block), Status::OK);

    y_ = block.output(0).view();
    EXPECT_EQ(y_.lengthOf(), kLength);
    return y_.data<std::int8_t>();
  }

  const std::int8_t* outputOf(const char* op, const std::vector<LongType>& ints) {
    std::vector<NDArray> inputs;
    inputs.push_back(x_.view());
    return outputOf(op, std::move(inputs), ints);
  }

  void expectTheInput(const std::int8_t* y) const {
    for (LongType start = 0; start < kLength; start += kColumns) {
      ASSERT_EQ(std::memcmp(y + start, valuesFrom(start), kColumns), 0) << "from " << start;
    }
  }

  const NDArray x_ = NDArray::uninitialized(Shape(INT8, {kRows, kColumns}));

 private:
  std::vector<std::int8_t> cycle_;
  NDArray y_;
};

TEST_F(LargeCopy, InOneLine) {
  expectTheInput(outputOf("reshape", {-1}));
}

TEST_F(LargeCopy, FromPieces) {
  std::vector<NDArray> pieces;
  pieces.push_back(views::slice(x_, 0, 0, kRows - 1));
  pieces.push_back(views::slice(x_, 0, kRows - 1, 1));
  expectTheInput(outputOf("concat", std::move(pieces), {0}));
}

TEST_F(LargeCopy, WithItsRowsReversed) {
  const std::int8_t* y = outputOf("reverse", {0});
  for (LongType row = 0; row < kRows; ++row) {
    const std::int8_t* expected = valuesFrom((kRows - 1 - row) * kColumns);
    ASSERT_EQ(std::memcmp(y + row * kColumns, expected, kColumns), 0) << "row " << row;
  }
}

TEST_F(LargeCopy, Transposed) {
  const std::int8_t* y = outputOf("transpose", {});

  // The input's columns repeat with the same period.
  std::vector<std::int8_t> expected(kRows);
  for (LongType phase = 0; phase < kPeriod; ++phase) {
    for (LongType row = 0; row < kRows; ++row) expected[row] = valueAt(row * kColumns + phase);
    for (LongType column = phase; column < kColumns; column += kPeriod) {
      ASSERT_EQ(std::memcmp(y + column * kRows, expected.data(), kRows), 0) << "column " << column;
    }
  }
}

}  // namespace
}  // namespace sd::test
