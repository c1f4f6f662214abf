// Every numbered op of two operands against its formula, in each class that has it.
#include <algorithm>
#include <numbers>

#include "libnd4j/elementwise_calls.h"
#include "ndops/numbered_ops.h"

namespace sd::test {
namespace {

constexpr int kAbsent = -1;
constexpr double kComparand = 0.5;
constexpr double kDistance = 1.25;

struct FormulaRow {
  int scalar;
  int pairwise;
  int broadcast;
  double (*formula)(double, double);
};

/// Operands of one dtype, and a way to check a call on them.
class Trial {
 public:
  Trial(const FormulaRow& row, const NDArray& values, const NDArray& others, bool isTest)
      : row_(row),
        x_(values),
        others_(others),
        z_('f', x_.dims(), isTest ? BOOL : x_.dataType()),
        extras_(extrasFor(x_, {kComparand, kDistance, 2, 3})),
        isTest_(isTest) {}

  void checkScalar() const {
    const NDArray one = views::pick(others_, 0, 1);
    (isTest_ ? execScalarBool : execScalar)(nullptr, row_.scalar, PASS(x_), PASS(z_), PASS(one),
                                            extras_.bytes());
    expectResultFor(one);

    const NDArray perRow = views::slice(others_, 0, 0, x_.sizeAt(0));
    (isTest_ ? execScalarBoolTad : execScalarTad)(nullptr, row_.scalar, PASS(x_), PASS(z_),
                                                  PASS(perRow), extras_.bytes(), PASS(lastAxis_),
                                                  nullptr, nullptr, nullptr, nullptr);
    expectResultFor(views::insertAxis(perRow, 1));
  }

  void checkPairwise() const {
    const NDArray y = views::broadcast(others_, x_.dims()).dup();
    (isTest_ ? execPairwiseTransformBool : execPairwiseTransform)(
        nullptr, row_.pairwise, PASS(x_), PASS(y), PASS(z_), extras_.bytes());
    expectResultFor(y);
  }

  void checkBroadcast() const {
    if (isTest_) {
      execBroadcastBool(nullptr, row_.broadcast, PASS(x_), PASS(others_), PASS(z_), extras_.bytes(),
                        PASS(lastAxis_));
    } else {
      execBroadcast(nullptr, row_.broadcast, PASS(x_), PASS(others_), PASS(z_), PASS(lastAxis_));
    }
    expectResultFor(others_);
  }

 private:
  void expectResultFor(const NDArray& y) const {
    std::vector<double> expected = valuesOf(x_);
    std::ranges::transform(expected, valuesOf(views::broadcast(y, x_.dims())), expected.begin(),
                           row_.formula);

    EXPECT_EQ(takeError(), "");
    EXPECT_TRUE(isClose(z_, NDArray('c', x_.dims(), expected, z_.dataType())))
        << "ops " << row_.scalar << ", " << row_.pairwise << " and " << row_.broadcast;
    z_.assign(77);
  }

  FormulaRow row_;
  NDArray x_;
  NDArray others_;
  NDArray z_;
  NDArray extras_;
  NDArray lastAxis_ = i32({1});
  bool isTest_;
};

using Rows = std::initializer_list<FormulaRow>;

void expectRowsOn(const NDArray& x, const NDArray& others, Rows rows, bool isTest = false) {
  for (const FormulaRow& row : rows) {
    const Trial trial(row, x, others, isTest);
    if (row.scalar != kAbsent) trial.checkScalar();
    if (row.pairwise != kAbsent) trial.checkPairwise();
    if (row.broadcast != kAbsent) trial.checkBroadcast();
  }
}

void expectFloatRows(Rows rows, bool isTest = false) {
  const NDArray x = f64({3, 4}, {-7.5, 0.75, 0, 2, 0.5, -1.25, 7, -3, 1, 0, 0.25, 5});
  const NDArray others = f64({0.5, 0.75, -3, 2});
  expectRowsOn(x, others, rows, isTest);
  expectRowsOn(x.cast(FLOAT32), others.cast(FLOAT32), rows, isTest);
}

void expectFloatAndIntegerRows(Rows rows) {
  expectFloatRows(rows);
  expectRowsOn(i32({2, 4}, {-7, 3, 1, 2, 5, -1, 7, -3}), i32({2, 3, -2, 4}), rows);
}

double relativeError(double x, double y) {
  return x == 0 && y == 0 ? 0 : fabs(x - y) / (fabs(x) + fabs(y));
}

// clang-format off

TEST(NumberedArithmetic, FollowsItsFormulas) {
  expectFloatAndIntegerRows({
      {0, 0, 0, [](double x, double y) { return x + y; }},
      {1, 6, 1, [](double x, double y) { return x - y; }},
      {2, 3, 2, [](double x, double y) { return x * y; }},
      {3, 2, 3, [](double x, double y) { return x / y; }},
      {4, 11, 4, [](double x, double y) { return y / x; }},
      {5, 5, 5, [](double x, double y) { return y - x; }},
      {14, 1, 6, [](double, double y) { return y; }},
      {kAbsent, 9, kAbsent, [](double, double y) { return y; }},
      {6, 7, 14, fmax},
      {13, 8, 13, fmin},
      {24, 34, 16, [](double x, double y) { return fabs(x) > fabs(y) ? x : y; }},
      {25, 35, 15, [](double x, double y) { return fabs(x) < fabs(y) ? x : y; }},
      {31, 4, 7, pow},
      {45, kAbsent, kAbsent, [](double x, double y) { return pow(y, x); }},
      {22, 20, 17, [](double x, double y) { return (x - y) * (x - y); }},
      {44, kAbsent, kAbsent, [](double x, double y) { return (x - y) * (x - y); }},
      {26, 16, 26, [](double x, double y) { return atan2(y, x); }}});
}

TEST(NumberedDivisions, FollowTheirFormulas) {
  expectFloatAndIntegerRows({
      {20, 18, 19, [](double x, double y) { return floor(x / y); }},
      {15, 23, 22, [](double x, double y) { return x - floor(x / y) * y; }},
      {21, 19, 18, [](double x, double y) { return x - floor(x / y) * y; }},
      {18, 15, kAbsent, fmod},
      {17, 14, kAbsent, remainder},
      {19, 17, 23, [](double x, double y) { return trunc(x / y); }},
      {43, 36, kAbsent, fmod},
      {16, 21, 20, [](double x, double y) { return fmod(y, x); }}});
}

TEST(NumberedOpsThatTestForZero, FollowTheirFormulas) {
  const Rows rows = {
      {23, 22, 21, [](double x, double y) { return y == 0 ? 0 : x / y; }},
      {46, 38, 31, [](double x, double y) { return y == 0 ? 0 : x / y; }},
      {27, 27, 27, [](double x, double y) -> double { return x != 0 || y != 0; }},
      {28, 28, 28, [](double x, double y) -> double { return (x != 0) != (y != 0); }},
      {29, 29, 29, [](double x, double y) -> double { return x == 0 || y == 0; }},
      {30, 30, 30, [](double x, double y) -> double { return x != 0 && y != 0; }},
      {37, 37, kAbsent, [](double x, double y) { return std::isnan(x) ? y : x; }}};
  expectRowsOn(f32({2, 2}, {0, 0.5, kNan, 0}), f32({0, 2}), rows);
  expectRowsOn(u8({2, 2}, {0, 1, 5, 0}), u8({0, 2}), rows);
}

TEST(NumberedOpsWithExtras, FollowTheirFormulas) {
  expectFloatRows({
      {33, 12, kAbsent, [](double x, double y) { return y > kComparand ? y : x; }},
      {kAbsent, 13, kAbsent, [](double x, double y) { return x > kComparand ? y : x; }},
      {kAbsent, 10, kAbsent, [](double x, double y) { return kComparand * x + y; }},
      {kAbsent, 25, kAbsent, [](double x, double y) -> double { return relativeError(x, y) > kComparand; }},
      {kAbsent, 26, kAbsent, [](double x, double y) -> double {
         return relativeError(x, y) > kComparand && fabs(x - y) >= kDistance;
       }}});
}

TEST(NumberedNetworkOps, FollowTheirFormulas) {
  expectFloatRows({
      {32, 31, 34, [](double x, double y) { return y * pow(x, y - 1); }},
      {kAbsent, 24, kAbsent, relativeError},
      {kAbsent, 32, kAbsent, [](double x, double y) { return exp(y) - x * y; }},
      {kAbsent, 33, kAbsent, [](double x, double y) {
         return exp(y) - x * y + x * log(x) - x + log(2 * std::numbers::pi * x) / 2;
       }},
      {7, kAbsent, kAbsent, [](double x, double y) { return x >= 0 ? x : y * expm1(x); }},
      {8, kAbsent, kAbsent, [](double x, double y) { return x >= 0 ? 1 : y * exp(x); }},
      {34, kAbsent, kAbsent, [](double x, double y) { return x * (1 - y) + y / 2; }},
      {35, kAbsent, kAbsent, [](double x, double y) { return x < 0 ? y * x : x; }},
      {36, kAbsent, kAbsent, [](double x, double y) { return x >= 0 ? 1 : y; }},
      {38, kAbsent, kAbsent, [](double x, double y) { return log(x) / log(y); }},
      {39, kAbsent, kAbsent, fmax},
      {40, kAbsent, kAbsent, [](double x, double y) { return fmin(fmax(x, y), 6); }},
      {41, kAbsent, kAbsent, [](double x, double y) -> double { return x > y; }},
      {49, kAbsent, kAbsent, [](double x, double y) -> double { return x > y; }},
      {42, kAbsent, kAbsent, [](double x, double y) { return fmin(fmax(x, -y), y); }}});
}

TEST(NumberedIncompleteGammas, FollowTheirClosedForms) {
  // For the shapes 1 and 2.
  expectRowsOn(f64({2, 3}, {1, 2, 1, 2, 1, 2}), f64({0.5, 5, 15}), {
      {47, 39, 32, [](double x, double y) { return 1 - exp(-y) * (1 + (x - 1) * y); }},
      {48, 40, 33, [](double x, double y) { return exp(-y) * (1 + (x - 1) * y); }}});
}

TEST(NumberedTests, FollowTheirFormulas) {
  constexpr double kFalse = kComparand;
  expectFloatRows({
      {0, 0, 0, [](double x, double y) -> double { return x == y; }},
      {1, 1, 1, [](double x, double y) -> double { return x > y; }},
      {2, 2, 2, [](double x, double y) -> double { return x < y; }},
      {3, 3, 3, [](double x, double y) -> double { return fabs(x - y) <= 1e-12; }},
      {4, 4, 4, [](double x, double y) -> double { return x >= y; }},
      {5, 5, 5, [](double x, double y) -> double { return meets(2, x, y, kDistance); }},
      {6, 6, 6, [](double x, double y) -> double { return x != y; }},
      {7, 7, 7, [](double x, double y) -> double { return x != kFalse && y != kFalse; }},
      {8, 8, 8, [](double x, double y) -> double { return x != kFalse || y != kFalse; }},
      {9, 9, 9, [](double x, double y) -> double { return (x != kFalse) != (y != kFalse); }},
      {10, 10, 10, [](double x, double y) -> double { return x != y; }},
      {11, 11, 11, [](double x, double y) -> double { return x <= y; }}}, true);
}

// clang-format on

TEST(NumberedIntegerOps, FollowTheirFormulas) {
  const LongType expected[] = {0b0001'1000, -0b001'1111, 0b0001'1010, -0b101'1111, 2, -122, -124};
  for (int number = 0; number < std::ssize(expected); ++number) {
    const NDArray z = i8({0});
    numbered::applyScalar(static_cast<scalar::IntOps>(number), i8({-0b111'1010}), i8({2}), z);
    EXPECT_EQ(z.e<LongType>(0), expected[number]) << "op " << number;
  }
}

TEST(NumberedPairwiseOps, ConvertYAndWorkInPlace) {
  const NDArray x = f32({2, 2}, {1, 2, 3, 4});
  const NDArray y = boolean({1, 0, 0, 1});
  execPairwiseTransform(nullptr, 3, PASS(x), PASS(y), PASS(x), nullptr);
  EXPECT_TRUE(isEqual(x, f32({2, 2}, {1, 0, 0, 4})));
}

TEST(NumberedBroadcasts, ReadAYThatIsPartOfZBeforeWriting) {
  const NDArray x = f32({2, 2}, {1, 2, 3, 5});
  const NDArray firstRow = views::pick(x, 0, 0);
  const NDArray axes = i32({1});
  execBroadcast(nullptr, 1, PASS(x), PASS(firstRow), PASS(x), PASS(axes));
  EXPECT_TRUE(isEqual(x, f32({2, 2}, {0, 0, 2, 3})));
}

TEST(NumberedOpsOfTwoOperands, ReportMisuse) {
  const NDArray x = i32({1, 2, 3});
  const NDArray zero = i32.scalar(0);
  execScalar(nullptr, 3, PASS(x), PASS(x), PASS(zero), nullptr);
  EXPECT_EQ(takeError(), "integer division by zero");

  execScalar(nullptr, 9, PASS(x), PASS(x), PASS(zero), nullptr);
  EXPECT_EQ(takeError(), "there is no scalar op 9");

  const NDArray shorter = i32({1, 2});
  execPairwiseTransform(nullptr, 0, PASS(x), PASS(shorter), PASS(x), nullptr);
  EXPECT_NE(takeError(), "");
  execBroadcast(nullptr, 0, PASS(x), PASS(shorter), PASS(x), PASS(zero));
  EXPECT_NE(takeError(), "");
  EXPECT_TRUE(isEqual(x, i32({1, 2, 3})));
}

}  // namespace
}  // namespace sd::test
