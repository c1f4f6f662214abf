#include "harness/op_test.h"
#include "harness/settings.h"

namespace sd::test {
namespace {

SAMPLES(percentile) {
  s.add({.inputs = {s.data({3, s.n})}, .floats = {30}});
  s.add({.inputs = {s.data({s.n, 2, 3})}, .floats = {70, 0, 1}, .ints = {0, 2}});
}

SAMPLES(sufficient_statistics) {
  s.add({.inputs = {s.data({s.n, 3}), i32({0})}});
  s.add({.inputs = {s.data({2, s.n}), i64({-1})}, .floats = {0.5}});
}

SAMPLES(normalize_moments) {
  s.add({.inputs = {s.data({}, 3, 5), s.data({2, s.n}), s.data({2, s.n})}, .floats = {0.5}});
}

void oneMatrix(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n})}});
}

void conditions(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n})}, .floats = {1}});
  s.add({.inputs = {s.data({s.n, 3})}, .floats = {1.5, 0, 3}, .ints = {0}});
}

SAMPLES_FROM(zero_fraction, oneMatrix);
SAMPLES_FROM(count_matches, conditions);
SAMPLES_FROM(first_index, conditions);
SAMPLES_FROM(last_index, conditions);

SAMPLES(hashcode) {
  s.add({.inputs = {s.data({3, s.n})}})
      .without(Expectation::SameValuesInEveryType, "it hashes bits");
}

SAMPLES(histogram) {
  s.add({.inputs = {s.data({3, s.n})}, .ints = {4}});
}

SAMPLES(histogram_fixed_width) {
  s.add({.inputs = {s.data({3, s.n}), f32({-1, 1})}, .ints = {4}});
  s.add({.inputs = {s.data({s.n}), i32({0, 4}), i32.scalar(2)}});
}

SAMPLES(bincount) {
  s.add({.inputs = {s.indices({s.n}, 9, INT32)}});
  s.add({.inputs = {s.indices({2, s.n}, 9, INT32), s.data({2, s.n})}, .ints = {2, 7}});
}

SAMPLES(confusion_matrix) {
  s.add({.inputs = {s.indices({s.n}, 4), s.indices({s.n}, 3)}});
  s.add({.inputs = {s.indices({s.n}, 4), s.indices({s.n}, 3), s.data({s.n})},
         .ints = {5},
         .dtypes = {DOUBLE}});
}

TEST(percentile, PicksAnElement) {
  const NDArray x = f32({40, 10, 30, 20});
  EXPECT_TRUE(isEqual(run("percentile", {.inputs = {x}, .floats = {40, 0}}), f32.scalar(20)));
  EXPECT_TRUE(isEqual(run("percentile", {.inputs = {x}, .floats = {40, 1}}), f32.scalar(30)));
  EXPECT_TRUE(isEqual(run("percentile", {.inputs = {x}, .floats = {50}}), f32.scalar(20)));
  EXPECT_TRUE(refuses("percentile", {.inputs = {x}, .floats = {101}}, "q must be"));
}

TEST(percentile, CountsPastTheRangeOfTheDtype) {
  const NDArray x = i8.filled({1000}, 5);
  x.p(3, -5);
  EXPECT_TRUE(isEqual(run("percentile", {.inputs = {x}, .floats = {0}}), i8.scalar(-5)));
}

TEST(sufficient_statistics, FitsNormalizeMoments) {
  const Arrays sums =
      runAll("sufficient_statistics", {.inputs = {f32({11, 13}), i32({0})}, .floats = {10}});
  EXPECT_TRUE(isEqual(sums[2], f32.scalar(10)));
  EXPECT_TRUE(isEqual(sums[3], f32.scalar(10)));
  EXPECT_TRUE(
      isEqual(run("normalize_moments", {.inputs = {sums[0], sums[1], sums[2]}, .floats = {10}}),
              f32.scalar(12)));
}

TEST(normalize_moments, GivesMeanAndVariance) {
  const Arrays results =
      runAll("normalize_moments", {.inputs = {f32({2}), f32({4}), f32({10})}, .floats = {1}});
  EXPECT_TRUE(isEqual(results[0], f32({3})));
  EXPECT_TRUE(isEqual(results[1], f32({1})));
}

TEST(zero_fraction, IsTheShareOfZeros) {
  EXPECT_TRUE(
      isEqual(run("zero_fraction", {.inputs = {f32({2, 2}, {3, -4, 0, 2})}}), f64.scalar(0.25)));
  EXPECT_TRUE(isEqual(run("zero_fraction", {.inputs = {f32.zeros({0})}}), f64.scalar(kNan)));
}

TEST(count_matches, ComparesIntegersWithFractions) {
  EXPECT_TRUE(isEqual(run("count_matches", {.inputs = {i32({1, 2, 3})}, .floats = {2.5, 0, 2}}),
                      i64.scalar(2)));
  EXPECT_TRUE(refuses("count_matches",
                      {.inputs = {f32({2, 2}, {3, -4, 0, 2})}, .floats = {0, 0, 16}}, "mode"));
}

TEST(first_index, GivesMinusOneForNone) {
  EXPECT_TRUE(isEqual(
      run("first_index", {.inputs = {f32({2, 3}, {0, 1, 1, 0, 0, 0})}, .floats = {1}, .ints = {1}}),
      i64({1, -1})));
}

TEST(last_index, GivesMinusOneForNone) {
  EXPECT_TRUE(isEqual(
      run("last_index", {.inputs = {f32({2, 3}, {1, 1, 0, 0, 0, 0})}, .floats = {1}, .ints = {1}}),
      i64({1, -1})));
}

TEST(hashcode, IsAPolynomialOfTheBits) {
  EXPECT_TRUE(isEqual(run("hashcode", {.inputs = {i32({1, -2})}}), i64.scalar((31 + 1) * 31 - 2)));
  EXPECT_TRUE(isEqual(run("hashcode", {.inputs = {f16({1})}}), i64.scalar(31 + 0x3F800000)));
}

TEST(hashcode, HashesTheHashesOfBlocks) {
  const auto hashOfRange = [](LongType begin, LongType end) {
    std::uint64_t hash = 1;
    for (LongType value = begin; value < end; ++value) hash = 31 * hash + value;
    return hash;
  };
  const std::uint64_t expected = (31 + hashOfRange(1, 33)) * 31 + hashOfRange(33, 41);

  const NDArray x = i32.zeros({40});
  for (LongType k = 0; k < 40; ++k) x.p(k, k + 1);
  forEachVectorTarget(
      [&] { EXPECT_EQ(run("hashcode", {.inputs = {x}}).e<std::uint64_t>(0), expected); });
}

TEST(hashcode, DependsOnEveryElement) {
  const NDArray x = f16.zeros({1027});
  const auto before = run("hashcode", {.inputs = {x}}).e<LongType>(0);
  for (const LongType position : {40, 500, 1026}) {
    x.p(position, 1);
    EXPECT_NE(run("hashcode", {.inputs = {x}}).e<LongType>(0), before);
    x.p(position, 0);
  }
}

TEST(histogram, HasRealEdges) {
  EXPECT_TRUE(
      isEqual(run("histogram", {.inputs = {i32.counting({8})}, .ints = {4}}), i64({2, 2, 2, 2})));
  EXPECT_TRUE(isEqual(run("histogram", {.inputs = {f32({2, kNan, 2})}, .ints = {2}}), i64({2, 0})));
  EXPECT_TRUE(isEqual(
      run("histogram", {.inputs = {u64({0, (1ULL << 63) - 1, 1ULL << 63, ~0ULL})}, .ints = {2}}),
      i64({2, 2})));
  EXPECT_TRUE(refuses("histogram", {.inputs = {f32({0, kInf})}, .ints = {2}}, "not finite"));
}

TEST(histogram_fixed_width, PutsOutliersInTheEndBins) {
  EXPECT_TRUE(
      isEqual(run("histogram_fixed_width",
                  {.inputs = {f32({-1, 0, 1.5, 2, 5, 15, kNan}), f32({0, 5})}, .ints = {5}}),
              i64({2, 1, 1, 0, 2})));
  EXPECT_TRUE(
      isEqual(run("histogram_fixed_width", {.inputs = {i32({0, 1, 2}), i32({0, 2})}, .ints = {4}}),
              i64({1, 0, 1, 1})));
  EXPECT_TRUE(refuses("histogram_fixed_width", {.inputs = {f32({1}), f32({1, 1})}}, "must rise"));
}

TEST(bincount, CountsOrWeighs) {
  const NDArray values = i32({1, 3, 1});
  EXPECT_TRUE(isEqual(run("bincount", {.inputs = {values}}), i32({0, 2, 0, 1})));
  EXPECT_TRUE(isEqual(run("bincount", {.inputs = {values, f32({0.5, 2, 1})}, .ints = {5}}),
                      f32({0, 1.5, 0, 2, 0})));
  EXPECT_TRUE(isEqual(run("bincount", {.inputs = {values}, .ints = {0, 2, INT64}}), i64({0, 2})));
  EXPECT_TRUE(
      isEqual(run("bincount", {.inputs = {values, i64.scalar(0), i64.scalar(3)}}), i64({0, 2, 0})));
  EXPECT_TRUE(
      isEqual(run("bincount", {.inputs = {values, f32({2.5}), i32.scalar(2), i32.zeros({0})}}),
              f32({0, 4})));
  EXPECT_TRUE(refuses("bincount", {.inputs = {i32({0, -1})}}, "negative"));
}

TEST(confusion_matrix, CountsPairs) {
  EXPECT_TRUE(isEqual(run("confusion_matrix", {.inputs = {i32({0, 1, 1}), i32({1, 1, 1})}}),
                      i64({2, 2}, {0, 1, 0, 2})));
  EXPECT_TRUE(isEqual(run("confusion_matrix", {.inputs = {i32.zeros({50000}), i32.zeros({50000})}}),
                      i64({1, 1}, {50000})));
  EXPECT_TRUE(refuses("confusion_matrix", {.inputs = {i32({2}), i32({0})}, .ints = {2}},
                      "class 2 is out of range"));
}

}  // namespace
}  // namespace sd::test
