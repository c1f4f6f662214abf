// Every numbered transform against its formula.
#include <algorithm>
#include <numbers>

#include "libnd4j/elementwise_calls.h"

namespace sd::test {
namespace {

using Entry = decltype(&execTransformSame);

constexpr double kFirst = 0.5;
constexpr double kSecond = 1.25;

struct TransformRow {
  int number;
  double (*formula)(double);
};

NDArray transformed(Entry entry, int number, const NDArray& x, DataType type,
                    const std::vector<double>& extras = {}) {
  NDArray z('f', x.dims(), type);
  entry(nullptr, number, PASS(x), PASS(z), extrasFor(x, extras).bytes());
  EXPECT_EQ(takeError(), "");
  return z;
}

template <class Formula>
NDArray tabulated(const Formula& formula, const NDArray& x, DataType type) {
  std::vector<double> values = valuesOf(x);
  std::ranges::transform(values, values.begin(), formula);
  return {'c', x.dims(), values, type};
}

void expectRows(Entry entry, const NDArray& values, std::initializer_list<TransformRow> rows,
                DataType resultType = INHERIT) {
  for (const DataType type : {DOUBLE, FLOAT32, HALF}) {
    const NDArray x = values.cast(type);
    const DataType zType = resultType == INHERIT ? type : resultType;
    for (const TransformRow& row : rows) {
      EXPECT_TRUE(isClose(transformed(entry, row.number, x, zType, {kFirst, kSecond}),
                          tabulated(row.formula, x, zType), std::max(1e-9, 16 * epsilonOf(type))))
          << "op " << row.number;
    }
  }
}

NDArray ordinary() {
  return f64({3, 4}, {-9, -2.75, -1.5, -0.5, -0.125, 0, 0.25, 0.75, 1, 1.75, 2.5, 8});
}

NDArray unusual() {
  return f64({-kInf, -2, -0.5, 0, 0.5, 0.625, 2, kInf, kNan});
}

double sigmoid(double x) {
  return 1 / (1 + std::exp(-x));
}

double selu(double x) {
  return 1.0507009873554805 * (x > 0 ? x : 1.6732632423543772 * std::expm1(x));
}

double rationalTanh(double x) {
  const double d = std::abs(2 * x / 3);
  return std::copysign(1.7159F * (1 - 1 / (1 + d + d * d + 1.41645F * std::pow(d, 4))), x);
}

double tanhGelu(double x) {
  return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
}

double mish(double x) {
  return x * std::tanh(std::log1p(std::exp(x)));
}

double swish(double x) {
  return x * sigmoid(x);
}

/// From the left, to third order.
template <double (*Function)(double)>
double slopeOf(double x) {
  constexpr double kStep = 2e-5;
  const auto at = [x](int steps) { return Function(x - steps * kStep); };
  return (11 * at(0) - 18 * at(1) + 9 * at(2) - 2 * at(3)) / (6 * kStep);
}

// clang-format off

TEST(NumberedTransforms, OfTheSameTypeFollowTheirFormulas) {
  expectRows(execTransformSame, ordinary(), {
      {0, fabs},
      {1, [](double x) { return (x > 0) - (x < 0) + 0.0; }},
      {2, [](double) { return 1.0; }},
      {3, [](double x) { return -x; }},
      {4, round},
      {5, [](double x) { return x * (1 - x); }},
      {6, [](double x) { return x * x * x; }},
      {7, [](double x) { return 1 - x; }},
      {11, [](double x) { return 1 / x; }},
      {12, [](double x) { return x * x; }},
      {15, [](double x) { return x; }},
      {17, ceil},
      {18, floor},
      {19, [](double x) { return std::clamp(x, kFirst, kSecond); }},
      {21, [](double x) { return x; }}});
}

TEST(NumberedTransforms, ToFloatsFollowTheirFormulas) {
  expectRows(execTransformFloat, ordinary(), {
      {1, sqrt},
      {3, [](double x) { return 1 / sqrt(x); }}});
}

TEST(NumberedTransforms, ToBoolsFollowTheirFormulas) {
  expectRows(execTransformBool, unusual(), {
      {1, [](double x) -> double { return std::isinf(x); }},
      {2, [](double x) -> double { return std::isnan(x); }},
      {3, [](double x) -> double { return std::isfinite(x); }},
      {4, [](double x) -> double { return !std::isfinite(x); }},
      {6, [](double x) -> double { return x > 0; }},
      {7, [](double x) -> double { return x == 0; }},
      {8, [](double x) -> double { return x < 0; }}}, BOOL);
}

TEST(NumberedTransforms, OfLibmFollowIt) {
  expectRows(execTransformStrict, ordinary(), {
      {16, cosh}, {22, cos}, {23, exp}, {24, log}, {27, sin}, {29, tanh}, {30, acos}, {31, asin},
      {32, atan}, {39, sinh}, {40, cosh}, {41, tan}, {44, log1p}, {45, erf}, {46, acosh},
      {47, asinh}, {48, rint}, {50, erfc}, {51, expm1}, {52, atanh}});
}

TEST(NumberedTransforms, ThatAreStrictFollowTheirFormulas) {
  constexpr double kLimit = 3.79297773665 / kFirst;
  expectRows(execTransformStrict, ordinary(), {
      {2, [](double x) { return kFirst * tanh(kSecond * x); }},
      {3, [](double x) { return kFirst * x + kSecond; }},
      {18, [](double x) { return x * (1 - x); }},
      {19, [](double x) { return fmax(-kLimit, fmin(x, kLimit)); }},
      {20, [](double x) { return x <= 0 ? 0x1p-14 : x; }},
      {25, [](double x) {
         const double moved = floor(x * (kSecond - kFirst)) + kFirst;
         return x >= kFirst && x <= kSecond ? x : std::clamp(moved, kFirst, kSecond);
       }},
      {26, sigmoid},
      {28, [](double x) { return log1p(exp(x)); }},
      {33, [](double x) { return std::clamp(x, -1.0, 1.0); }},
      {34, [](double x) { return x / (1 + fabs(x)); }},
      {36, [](double x) { return std::clamp(0.2F * x + 0.5, 0.0, 1.0); }},
      {37, rationalTanh},
      {38, [](double x) { return fmax(0, tanh(x)); }},
      {42, selu},
      {43, swish},
      {49, [](double x) { return log(sigmoid(x)); }},
      {53, [](double x) { return x * sigmoid(1.702 * x); }},
      {55, tanhGelu},
      {57, mish}});
}

TEST(NumberedTransforms, ThatAreDerivativesFollowTheirFormulas) {
  expectRows(execTransformStrict, ordinary(), {
      {4, slopeOf<tanh>},
      {5, [](double x) -> double { return fabs(x) <= 1; }},
      {6, slopeOf<sigmoid>},
      {7, [](double x) { return pow(1 + fabs(x), -2); }},
      {8, [](double x) { return pow(cos(x), -2); }},
      {9, slopeOf<selu>},
      {10, [](double x) -> double { return fabs(x) > 2.5 ? 0 : 0.2F; }},
      {11, slopeOf<rationalTanh>},
      {12, [](double x) { return x > 0 ? slopeOf<tanh>(x) : 0; }},
      {13, slopeOf<swish>},
      {14, [](double x) { return 1 / (sqrt(x - 1) * sqrt(x + 1)); }},
      {15, slopeOf<asinh>},
      {17, [](double x) { return sigmoid(-x); }},
      {21, [](double x) { return 3 * x * x; }},
      {54, [](double x) { return slopeOf<swish>(1.702 * x); }},
      {56, slopeOf<tanhGelu>},
      {58, slopeOf<mish>}});
}

// clang-format on

TEST(NumberedTransforms, KnowEveryCondition) {
  for (const NDArray& x : {unusual(), i8({-128, -2, 0, 1, 2, 127})}) {
    const double c = x.isR() ? 0.5 : 2;
    const double epsilon = c / 2;
    for (int mode = 0; mode < 16; ++mode) {
      SCOPED_TRACE(mode);
      const auto isMet = [&](double v) { return meets(mode, v, c, epsilon); };
      EXPECT_TRUE(isEqual(transformed(execTransformBool, 5, x, BOOL, {c, epsilon, 1.0 * mode}),
                          tabulated(isMet, x, BOOL)));
      EXPECT_TRUE(
          isEqual(transformed(execTransformSame, 13, x, x.dataType(), {c, 7, epsilon, 1.0 * mode}),
                  tabulated([&](double v) { return isMet(v) ? 7 : v; }, x, x.dataType())));
    }
  }
}

TEST(NumberedTransforms, TakeIntegers) {
  const NDArray large = i64({9007199254740993, -4});
  EXPECT_TRUE(isEqual(transformed(execTransformSame, 18, large, INT64), large));
  EXPECT_TRUE(
      isEqual(transformed(execTransformSame, 7, large, INT64), i64({-9007199254740992, 5})));
  EXPECT_TRUE(isEqual(transformed(execTransformFloat, 1, u8({4, 9}), HALF), f16({2, 3})));
  EXPECT_TRUE(isEqual(transformed(execTransformAny, 0, f32({-1.75, 2}), INT16), i16({-1, 2})));
}

TEST(NumberedTransforms, PairByPositionAndSurviveOverlap) {
  const NDArray x = f32.counting({6});
  const NDArray z('f', {2, 3}, FLOAT32);
  execTransformSame(nullptr, 3, PASS(x), PASS(z), nullptr);
  EXPECT_TRUE(isEqual(z, f32({2, 3}, {0, -1, -2, -3, -4, -5})));

  const NDArray square = f32.counting({2, 2});
  const NDArray flipped = views::transpose(square);
  execTransformSame(nullptr, 3, PASS(flipped), PASS(square), nullptr);
  EXPECT_TRUE(isEqual(square, f32({2, 2}, {0, -2, -1, -3})));
}

TEST(NumberedTransforms, ReportMisuse) {
  const auto errorOf = [](Entry entry, int number, const NDArray& x, const NDArray& z) {
    entry(nullptr, number, PASS(x), PASS(z), nullptr);
    return takeError();
  };
  EXPECT_EQ(errorOf(execTransformStrict, 35, f32({1}), f32({1})),
            "there is no strict transform 35");
  EXPECT_EQ(errorOf(execTransformStrict, 3, f32({1}), f32({1})), "extra parameter 0 is missing");
  EXPECT_EQ(errorOf(execTransformSame, 11, i32({0}), i32({1})), "integer division by zero");
  EXPECT_NE(errorOf(execTransformStrict, 23, i32({1}), i32({1})), "");
  EXPECT_NE(errorOf(execTransformSame, 0, f32({1, 2}), f32({1, 2, 3})), "");
  EXPECT_EQ(errorOf(execTransformSame, 0, NDArray(), NDArray()), "");
}

}  // namespace
}  // namespace sd::test
