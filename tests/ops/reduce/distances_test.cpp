#include "harness/op_test.h"

namespace sd::test {
namespace {

void exactPairs(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n}, 0.5, 2), s.data({3, s.n}, 0.5, 2)}});
  s.add(
      {.inputs = {s.data({s.n, 3}, 0.5, 2), s.data({s.n, 3}, 0.5, 2), i32({0})}, .bools = {true}});
  s.add({.inputs = {s.data({2, 1, s.n}, 0.5, 2), s.data({3, s.n}, 0.5, 2)}, .ints = {-1}});
}

void floatPairs(Sampler& s) {
  if (isFloat(s.type)) exactPairs(s);
}

SAMPLES_FROM(reduce_dot, exactPairs);
SAMPLES_FROM(count_unequal, exactPairs);

SAMPLES_FROM(manhattan_distance, floatPairs);
SAMPLES_FROM(euclidean_distance, floatPairs);
SAMPLES_FROM(cosine_similarity, floatPairs);
SAMPLES_FROM(cosine_distance, floatPairs);
SAMPLES_FROM(jaccard_distance, floatPairs);
SAMPLES_FROM(hamming_distance, floatPairs);

TEST(reduce_dot, SumsProducts) {
  EXPECT_TRUE(isEqual(run("reduce_dot", {.inputs = {f64({3, 4}), f64({4, 3})}}), f64.scalar(24)));
  EXPECT_TRUE(refuses("reduce_dot", {.inputs = {f32({1, 2}), f32({1, 2, 3})}}, "[3]"));
}

TEST(manhattan_distance, SumsGaps) {
  EXPECT_TRUE(
      isEqual(run("manhattan_distance", {.inputs = {f64({3, 4}), f64({4, 3})}}), f64.scalar(2)));
}

TEST(euclidean_distance, ComparesAllPairsByBroadcasting) {
  EXPECT_TRUE(isEqual(
      run("euclidean_distance",
          {.inputs = {f32({2, 1, 2}, {0, 0, 3, 4}), f32({2, 2}, {3, 4, 6, 8})}, .ints = {-1}}),
      f32({2, 2}, {5, 10, 0, 5})));
}

TEST(euclidean_distance_bp, IsZeroForEqualSlices) {
  EXPECT_TRUE(
      isEqual(run("euclidean_distance_bp", {.inputs = {f32({1, 2}), f32({1, 2}), f32.scalar(1)}}),
              f32({0, 0})));
}

TEST(cosine_similarity, IsTheCosine) {
  EXPECT_TRUE(
      isClose(run("cosine_similarity", {.inputs = {f64({3, 4}), f64({4, 3})}}), f64.scalar(0.96)));
}

TEST(cosine_distance, IsOneMinusTheCosine) {
  EXPECT_TRUE(
      isClose(run("cosine_distance", {.inputs = {f64({3, 4}), f64({4, 3})}}), f64.scalar(0.04)));
}

TEST(jaccard_distance, ComparesMinimaWithMaxima) {
  EXPECT_TRUE(
      isEqual(run("jaccard_distance", {.inputs = {f64({3, 4}), f64({4, 3})}}), f64.scalar(0.25)));
}

TEST(hamming_distance, IsTheShareThatDiffers) {
  EXPECT_TRUE(isEqual(run("hamming_distance", {.inputs = {f32({1, 2, 3, 4}), f32({1, 2, 0, 4})}}),
                      f32.scalar(0.25)));
}

TEST(count_unequal, AllowsAbsoluteAndRelativeErrors) {
  EXPECT_TRUE(isEqual(run("count_unequal", {.inputs = {f32({0, 1000, kInf, kInf, kNan, 1}),
                                                       f32({0.05, 1050, kInf, 1, kNan, 2})},
                                            .floats = {0.1}}),
                      i64.scalar(3)));
}

}  // namespace
}  // namespace sd::test
