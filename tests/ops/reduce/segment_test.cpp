#include "harness/op_test.h"

namespace sd::test {
namespace {

void sortedRows(Sampler& s) {
  const NDArray ids = i32.zeros({s.n});
  for (LongType row = 0; row < s.n; ++row) ids.p(row, row / 6 * 2);
  s.add({.inputs = {s.data({s.n}), ids}});
  s.add({.inputs = {s.data({s.n, 2, 3}), ids}});
}

void unsortedRows(Sampler& s) {
  const LongType count = s.n / 3 + 1;
  const NDArray ids = i64.zeros({s.n});
  for (LongType row = 0; row < s.n; ++row) ids.p(row, row % count);
  s.add({.inputs = {s.data({s.n}), ids}, .ints = {count}});
  s.add({.inputs = {s.data({s.n, 5}), ids, i32.scalar(count)}});
}

void sortedFloatRows(Sampler& s) {
  if (isFloat(s.type)) sortedRows(s);
}

void unsortedFloatRows(Sampler& s) {
  if (isFloat(s.type)) unsortedRows(s);
}

/// Segment 0 has the row 2, segment 1 none, and segment 2 the rows 3, -1 and 4.
NDArray ofSorted(const char* op) {
  return run(op, {.inputs = {f32({2, 3, -1, 4}), i32({0, 2, 2, 2})}});
}

/// Segment 0 has the rows 3, -1, 4 and 2, segment 1 none, and segment 2 the row 5.
NDArray ofUnsorted(const char* op) {
  return run(op, {.inputs = {f32({3, 5, -1, 4, 2}), i32({0, 2, 0, 0, 0})}, .ints = {3}});
}

constexpr double kLargestFloat = std::numeric_limits<float>::max();

SAMPLES_FROM(segment_sum, sortedRows);
SAMPLES_FROM(segment_max, sortedRows);
SAMPLES_FROM(segment_min, sortedRows);
SAMPLES_FROM(segment_prod, sortedRows);
SAMPLES_FROM(segment_mean, sortedFloatRows);

SAMPLES_FROM(unsorted_segment_sum, unsortedRows);
SAMPLES_FROM(unsorted_segment_max, unsortedRows);
SAMPLES_FROM(unsorted_segment_min, unsortedRows);
SAMPLES_FROM(unsorted_segment_prod, unsortedRows);
SAMPLES_FROM(unsorted_segment_mean, unsortedFloatRows);
SAMPLES_FROM(unsorted_segment_sqrt_n, unsortedFloatRows);

TEST(segment_sum, FoldsEachRun) {
  EXPECT_TRUE(isEqual(ofSorted("segment_sum"), f32({2, 0, 6})));
}

TEST(segment_mean, FoldsEachRun) {
  EXPECT_TRUE(isEqual(ofSorted("segment_mean"), f32({2, 0, 2})));
}

TEST(segment_max, FoldsEachRun) {
  EXPECT_TRUE(isEqual(ofSorted("segment_max"), f32({2, 0, 4})));
}

TEST(segment_min, FoldsEachRun) {
  EXPECT_TRUE(isEqual(ofSorted("segment_min"), f32({2, 0, -1})));
}

TEST(segment_prod, FoldsEachRun) {
  EXPECT_TRUE(isEqual(ofSorted("segment_prod"), f32({2, 1, -12})));
}

TEST(unsorted_segment_sum, FoldsEachSegment) {
  EXPECT_TRUE(isEqual(ofUnsorted("unsorted_segment_sum"), f32({8, 0, 5})));
}

TEST(unsorted_segment_mean, FoldsEachSegment) {
  EXPECT_TRUE(isEqual(ofUnsorted("unsorted_segment_mean"), f32({2, 0, 5})));
}

TEST(unsorted_segment_sqrt_n, FoldsEachSegment) {
  EXPECT_TRUE(isEqual(ofUnsorted("unsorted_segment_sqrt_n"), f32({4, 0, 5})));
}

TEST(unsorted_segment_max, FoldsEachSegment) {
  EXPECT_TRUE(isEqual(ofUnsorted("unsorted_segment_max"), f32({4, -kLargestFloat, 5})));
}

TEST(unsorted_segment_min, FoldsEachSegment) {
  EXPECT_TRUE(isEqual(ofUnsorted("unsorted_segment_min"), f32({-1, kLargestFloat, 5})));
}

TEST(unsorted_segment_prod, FoldsEachSegment) {
  EXPECT_TRUE(isEqual(ofUnsorted("unsorted_segment_prod"), f32({-24, 1, 5})));
}

TEST(unsorted_segment_prod_bp, ChecksIdsAgainstNumSegments) {
  const Call call = {.inputs = {f32({1, 2}), i32({0, 1}), f32({1, 1})}, .ints = {1}};
  EXPECT_TRUE(refuses("unsorted_segment_prod_bp", call, "out of range for 1 segments"));
}

TEST(segment_sum, ChecksItsIds) {
  EXPECT_TRUE(
      refuses("segment_sum", {.inputs = {f32({1, 2}), i32({-1, 0})}}, "id -1 is out of range"));
  EXPECT_TRUE(
      refuses("segment_sum", {.inputs = {f32({1, 2, 3}), i32({1, 0, 1})}}, "must not decrease"));
  EXPECT_TRUE(refuses("segment_sum", {.inputs = {f32({1, 2}), i32({0})}}, "one id for each row"));
}

TEST(segment_mean, TakesASingleRow) {
  EXPECT_TRUE(isEqual(run("segment_mean", {.inputs = {f32({1, 2}, {1, 2}), i32({0})}}),
                      f32({1, 2}, {1, 2})));
  EXPECT_TRUE(isEqual(run("segment_mean", {.inputs = {f32({1, 1, 2}, {1, 2}), i32({0})}}),
                      f32({1, 1, 2}, {1, 2})));
}

TEST(unsorted_segment_sum, KeepsLongSumsAndLargeIntegers) {
  EXPECT_TRUE(
      isClose(run("unsorted_segment_sum",
                  {.inputs = {f32.filled({100000, 2}, 0.1), i32.zeros({100000})}, .ints = {1}}),
              f32.filled({1, 2}, 10000)));
  EXPECT_TRUE(isEqual(
      run("unsorted_segment_sum", {.inputs = {i64({1LL << 60, 1}), i32({0, 0})}, .ints = {1}}),
      i64({(1LL << 60) + 1})));
  EXPECT_TRUE(refuses("unsorted_segment_sum", {.inputs = {f32({1}), i32({1})}, .ints = {1}},
                      "id 1 is out of range"));
}

TEST(unsorted_segment_max, GivesZeroForNoUnsignedRows) {
  EXPECT_TRUE(isEqual(run("unsorted_segment_max", {.inputs = {u8({0}), i32({1})}, .ints = {2}}),
                      u8({0, 0})));
}

TEST(segment_max_bp, GivesEveryTieTheGradient) {
  EXPECT_TRUE(isEqual(
      run("segment_max_bp", {.inputs = {f32({1, 3, 3, 0}), i32({0, 1, 1, 1}), f32({5, 7})}}),
      f32({5, 7, 7, 0})));
}

TEST(segment_prod_bp, IsRightAtZeros) {
  EXPECT_TRUE(
      isEqual(run("segment_prod_bp", {.inputs = {f32({4, 0, 3}), i32({0, 1, 1}), f32({5, 2})}}),
              f32({5, 6, 0})));
}

}  // namespace
}  // namespace sd::test
