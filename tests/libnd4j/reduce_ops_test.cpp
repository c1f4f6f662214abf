// Every numbered reduction against its formula, through the C functions.
#include <algorithm>
#include <numeric>

#include "kernels/slice_cases.h"
#include "libnd4j/handles.h"
#include "ndops/numbered_ops.h"

#define ARRAY void*, const sd::LongType*, const void*
#define TADS const void*, const void*

extern "C" {
using WholeReduce = void(void*, int, ARRAY, const void*, ARRAY);
using AxesReduce = void(void*, int, ARRAY, const void*, ARRAY, ARRAY);
using WholePair = AxesReduce;
using AxesPair = void(void*, int, ARRAY, const void*, ARRAY, ARRAY, ARRAY, TADS, TADS);
using WholeSummary = void(void*, int, ARRAY, const void*, ARRAY, bool);

WholeReduce execReduceSame, execReduceFloat, execReduceBool, execReduceLong, execIndexReduceScalar;
AxesReduce execReduceSame2, execReduceFloat2, execReduceBool2, execReduceLong2, execIndexReduce;
WholePair execReduce3, execReduce3Scalar;
AxesPair execReduce3Tad, execReduce3All;
WholeSummary execSummaryStats, execSummaryStatsScalar;
void execSummaryStatsTad(void*, int, ARRAY, const void*, ARRAY, ARRAY, bool, TADS);
}

namespace sd::test {
namespace {

using Formula = std::function<double(const Values&)>;
using Term = double (*)(double);

double sumOf(const Values& v, Term term) {
  return std::transform_reduce(v.begin(), v.end(), 0.0, std::plus(), term);
}

double lengthOf(const Values& v) {
  return static_cast<double>(v.size());
}

double itself(double x) {
  return x;
}
double magnitude(double x) {
  return std::abs(x);
}
double squared(double x) {
  return x * x;
}
double information(double x) {
  return x == 0 ? 0 : -x * std::log(x);
}

Formula summing(Term term) {
  return [term](const Values& v) { return sumOf(v, term); };
}

Formula averaging(Term term) {
  return [term](const Values& v) { return sumOf(v, term) / lengthOf(v); };
}

Formula some(Term test) {
  return [test](const Values& v) { return sumOf(v, test) > 0; };
}

Formula none(Term test) {
  return [test](const Values& v) { return sumOf(v, test) == 0; };
}

/// The first position of the largest sign * term.
LongType bestOf(const Values& v, double sign, Term term) {
  return std::ranges::max_element(v, {}, [&](double x) { return sign * term(x); }) - v.begin();
}

Formula extreme(double sign, Term term) {
  return [=](const Values& v) { return term(v[bestOf(v, sign, term)]); };
}

Formula position(double sign, Term term) {
  return [=](const Values& v) { return static_cast<double>(bestOf(v, sign, term)); };
}

double euclidean(const Values& v) {
  return std::sqrt(sumOf(v, squared));
}

NDArray asArray(const Values& values, DataType type) {
  return NDArray('c', {std::ssize(values)}, values, DOUBLE).cast(type);
}

struct ReduceClass {
  WholeReduce* whole;
  AxesReduce* overAxes;
  DataType resultType;
};

/// Runs op number k, which should compute formulas[k], on all of `x` and along each of its axes.
void expectRows(const ReduceClass& opClass, const NDArray& x, const NDArray& extras,
                const std::vector<Formula>& formulas) {
  const DataType type = opClass.resultType;
  for (int op = 0; op < std::ssize(formulas); ++op) {
    SCOPED_TRACE(testing::Message() << "op " << op << " of " << textOf(x));
    const NDArray total('c', {1}, type);
    opClass.whole(nullptr, op, PASS(x), extras.bytes(), PASS(total));
    EXPECT_TRUE(isClose(total, asArray({formulas[op](valuesOf(x))}, type)));

    for (const int axis : {0, 1}) {
      Values expected;
      for (const Values& slice : slicesOf(x, AxisSet::of({axis}, 2))) {
        expected.push_back(formulas[op](slice));
      }
      const NDArray axes = i32({axis});
      const NDArray z = views::pick(NDArray('c', {std::ssize(expected), 2}, type), 1, 0);
      opClass.overAxes(nullptr, op, PASS(x), extras.bytes(), PASS(z), PASS(axes));
      EXPECT_TRUE(isClose(z, asArray(expected, type)));
    }
    EXPECT_EQ(takeError(), "");
  }

  const NDArray z('c', {1}, type);
  opClass.whole(nullptr, 40, PASS(x), extras.bytes(), PASS(z));
  EXPECT_TRUE(takeError().ends_with("op 40"));
}

NDArray signedValues(DataType type) {
  return f64({3, 4}, {2, -3, 0, 1, 4, 4, 1, 2, -1, -2, -5, 3}).cast(type);
}

TEST(NumberedReductions, SameType) {
  const Formula product = [](const Values& v) {
    return std::reduce(v.begin(), v.end(), 1.0, std::multiplies());
  };
  for (const DataType type : {FLOAT32, DOUBLE, HALF, INT16, INT64}) {
    expectRows({execReduceSame, execReduceSame2, type}, signedValues(type), {},
               {summing(itself), extreme(1, itself), extreme(-1, itself), product,
                summing(magnitude), extreme(1, magnitude), extreme(-1, magnitude)});
  }
}

TEST(NumberedReductions, Float) {
  std::vector<Formula> rows = {
      averaging(itself),
      averaging(magnitude),
      summing(magnitude),
      euclidean,
      extreme(1, magnitude),
      euclidean,
      [](const Values& v) {
        return std::cbrt(sumOf(v, [](double x) { return std::abs(x * x * x); }));
      },
      summing(squared)};
  expectRows({execReduceFloat, execReduceFloat2, FLOAT32}, signedValues(INT8), f32({3}), rows);

  rows.push_back(summing(information));
  rows.emplace_back([](const Values& v) { return std::log(sumOf(v, information)); });
  rows.emplace_back([](const Values& v) { return sumOf(v, information) / std::log(2); });
  expectRows({execReduceFloat, execReduceFloat2, DOUBLE}, f64({2, 3}, {0.1, 0, 0.9, 0.3, 0.5, 0.2}),
             f64({3}), rows);
}

TEST(NumberedReductions, Bool) {
  const Term isZero = [](double x) -> double { return x == 0; };
  const Term isNotFinite = [](double x) -> double { return !std::isfinite(x); };
  const std::vector<Formula> rows = {some([](double x) -> double { return x != 0; }),
                                     none(isZero),
                                     none(isNotFinite),
                                     some(isNotFinite),
                                     some([](double x) -> double { return std::isnan(x); }),
                                     some([](double x) -> double { return std::isinf(x); }),
                                     some([](double x) -> double { return x > 0; }),
                                     some([](double x) -> double { return x < 0; })};

  for (const NDArray& x : {f32({3, 3}, {0, 0, 0, 0.5, kNan, 0, -1, -kInf, 0}), signedValues(INT32),
                           boolean({2, 2}, {0, 0, 1, 1})}) {
    expectRows({execReduceBool, execReduceBool2, BOOL}, x, {}, rows);
  }
}

TEST(NumberedReductions, Long) {
  for (const DataType type : {FLOAT32, INT8}) {
    expectRows({execReduceLong, execReduceLong2, INT64}, signedValues(type),
               f64({1, 0, 3}).cast(type),
               {summing([](double x) -> double { return x != 0; }),
                summing([](double x) -> double { return x == 0; }),
                summing([](double x) -> double { return x > 1; })});
  }
}

TEST(NumberedReductions, Index) {
  const auto match = [](bool isLast) -> Formula {
    return [isLast](const Values& v) {
      double found = -1;
      for (int k = 0; k < std::ssize(v); ++k) {
        if (v[k] < 0 && (isLast || found < 0)) found = k;
      }
      return found;
    };
  };
  for (const DataType type : {INT32, INT64}) {
    expectRows({execIndexReduceScalar, execIndexReduce, type}, signedValues(FLOAT32),
               f32({0, 0, 2}),
               {position(1, itself), position(-1, itself), position(1, magnitude),
                position(-1, magnitude), match(false), match(true)});
  }
}

double reducedWhole(WholeReduce* function, int op, const NDArray& x, DataType type = FLOAT32) {
  const NDArray z = NDArray::scalar(9, type);
  function(nullptr, op, PASS(x), nullptr, PASS(z));
  EXPECT_EQ(takeError(), "");
  return z.e<double>(0);
}

TEST(NumberedReductions, SkipNanAndTakeNothing) {
  EXPECT_EQ(reducedWhole(execReduceSame, reduce::Max, f32({kNan, 1, kNan})), 1);
  EXPECT_EQ(reducedWhole(execIndexReduceScalar, indexreduce::IndexMin, f32({kNan, kNan}), INT64),
            0);

  const NDArray nothing = f32.zeros({0});
  const Values same = {0, -kInf, kInf, 1, 0, 0, kInf};
  for (int op = 0; op < 7; ++op) EXPECT_EQ(reducedWhole(execReduceSame, op, nothing), same[op]);
  EXPECT_TRUE(std::isnan(reducedWhole(execReduceFloat, reduce::Mean, nothing)));
  for (const int op : {1, 2, 3, 4, 5, 7, 8, 9, 10}) {
    EXPECT_EQ(reducedWhole(execReduceFloat, op, nothing), 0);
  }
  for (int op = 0; op < 8; ++op) {
    EXPECT_EQ(reducedWhole(execReduceBool, op, nothing, BOOL), op == 1 || op == 2 ? 1 : 0);
  }
}

TEST(NumberedReductions, RefuseAResultOfTheWrongLength) {
  const NDArray x = signedValues(FLOAT32);
  const NDArray z = f32.zeros({2});
  const NDArray axes = i32({1});
  execReduceSame2(nullptr, reduce::Sum, PASS(x), nullptr, PASS(z), PASS(axes));
  EXPECT_EQ(takeError(), "a reduction to shape [3] cannot fill shape [2]");
}

/// Epsilon is 0.25.
double compared(int op, const Values& x, const Values& y) {
  const auto sum = [&](double (*term)(double, double)) {
    return std::inner_product(x.begin(), x.end(), y.begin(), 0.0, std::plus(), term);
  };
  const double dot = sum([](double a, double b) { return a * b; });
  const double cosine = dot / (euclidean(x) * euclidean(y));
  const Values rows = {sum([](double a, double b) { return std::abs(a - b); }),
                       std::sqrt(sum([](double a, double b) { return squared(a - b); })),
                       cosine,
                       dot,
                       sum([](double a, double b) -> double {
                         return std::abs(a - b) > 0.25 * std::max({1.0, a, b});
                       }),
                       1 - cosine,
                       1 - sum([](double a, double b) { return std::min(a, b); }) /
                               sum([](double a, double b) { return std::max(a, b); }),
                       sum([](double a, double b) -> double { return a != b; }) / lengthOf(x)};
  return rows[op];
}

TEST(NumberedReductions, Reduce3) {
  const NDArray x = u8({2, 3}, {200, 3, 7, 1, 250, 9});
  const NDArray y = u8({2, 3}, {210, 30, 7, 100, 2, 9}).dup('f');
  const NDArray row = views::pick(y, 0, 1).dup();
  const NDArray axes = i32({1});
  const std::vector<Values> xs = slicesOf(x, AxisSet::of({1}, 2));
  const std::vector<Values> ys = slicesOf(y, AxisSet::of({1}, 2));
  const double extras[] = {0, 0, 0.25};

  for (int op = 0; op < 8; ++op) {
    SCOPED_TRACE(op);
    for (WholePair* whole : {execReduce3, execReduce3Scalar}) {
      const NDArray z = f64.scalar(0);
      whole(nullptr, op, PASS(x), extras, PASS(y), PASS(z));
      EXPECT_TRUE(isClose(z, f64.scalar(compared(op, valuesOf(x), valuesOf(y)))));
    }

    const auto pair = [&](int i, int j) { return compared(op, xs[i], ys[j]); };
    const auto expect = [&](AxesPair* function, const NDArray& a, const NDArray& b,
                            const NDArray& expected) {
      const NDArray z('f', expected.dims(), DOUBLE);
      function(nullptr, op, PASS(a), extras + 2, PASS(b), PASS(z), PASS(axes), nullptr, nullptr,
               nullptr, nullptr);
      EXPECT_TRUE(isClose(z, expected)) << takeError();
    };
    expect(execReduce3Tad, x, y, f64({pair(0, 0), pair(1, 1)}));
    expect(execReduce3Tad, row, x, f64({pair(0, 1), pair(1, 1)}));
    expect(execReduce3All, x, y, f64({2, 2}, {pair(0, 0), pair(0, 1), pair(1, 0), pair(1, 1)}));
  }
}

TEST(NumberedReductions, SummaryStatistics) {
  const NDArray x = i32({2, 2}, {1, 3, 5, 11});
  const NDArray axes = i32({1});
  const NDArray one = f64.scalar(0);
  execSummaryStats(nullptr, 0, PASS(x), nullptr, PASS(one), false);
  EXPECT_TRUE(isClose(one, f64.scalar(14)));
  execSummaryStatsScalar(nullptr, 1, PASS(x), nullptr, PASS(one), true);
  EXPECT_TRUE(isClose(one, f64.scalar(std::sqrt(56.0 / 3))));

  const NDArray z = views::pick(f32.zeros({2, 2}), 1, 1);
  execSummaryStatsTad(nullptr, 0, PASS(x), nullptr, PASS(z), PASS(axes), true, nullptr, nullptr);
  EXPECT_TRUE(isEqual(z, f32({2, 18})));
}

TEST(NumberedReductions, AreMembersOfArrays) {
  const NDArray x = i32({2, 2}, {1, 3, 5, 11});
  EXPECT_TRUE(isEqual(x.reduceNumber(reduce::Mean), f32.scalar(5)));
  EXPECT_TRUE(isEqual(x.reduceAlongDimension(reduce::Sum, {0}, true), i32({1, 2}, {6, 14})));
  EXPECT_TRUE(isEqual(x.applyIndexReduce(indexreduce::IndexMax), i64.scalar(3)));
  EXPECT_TRUE(isEqual(x.applyReduce3(reduce3::Dot, i32({1, 1}), {1}), f32({4, 16})));
  EXPECT_TRUE(
      isEqual(x.varianceAlongDimension(variance::SummaryStatsVariance, false, {1}), f32({1, 9})));
}

}  // namespace
}  // namespace sd::test
