#include "harness/op_test.h"
#include "harness/strings.h"

namespace sd::test {
namespace {

SAMPLES(invert_permutation) {
  const NDArray ascending = i32.counting({s.n});
  s.add({.inputs = {
             views::slice(ascending, 0, s.n - 1, s.n, -1).cast(s.type == BOOL ? INT8 : s.type)}});
}

TEST(invert_permutation, InvertsAndKeepsTheShape) {
  EXPECT_TRUE(isEqual(run("invert_permutation", {.inputs = {i64({1, 4}, {2, 0, 3, 1})}}),
                      i64({1, 4}, {1, 3, 0, 2})));
}

TEST(invert_permutation, RefusesWhatIsNoPermutation) {
  EXPECT_TRUE(refuses("invert_permutation", {.inputs = {i32({1, 1})}}, "1 is repeated"));
  EXPECT_TRUE(refuses("invert_permutation", {.inputs = {i64({0, (1LL << 32) + 1})}}, "[0, 2)"));
}

void withRepeats(Sampler& s) {
  s.add({.inputs = {s.indices({2, s.n}, s.n / 2 + 2, s.type)}});
}

SAMPLES_FROM(unique, withRepeats);
SAMPLES_FROM(unique_with_counts, withRepeats);

TEST(unique, KeepsTheOrderOfFirstAppearance) {
  const Arrays y = runAll("unique", {.inputs = {i32({2, 3}, {7, -1, 7, 3, -1, 7})}});
  EXPECT_TRUE(isEqual(y.at(0), i32({7, -1, 3})));
  EXPECT_TRUE(isEqual(y.at(1), i64({0, 1, 0, 2, 1, 0})));
}

TEST(unique, TellsManyValuesApart) {
  const NDArray x = f64.counting({5000});
  Call call;
  call.inputs.push_back(views::broadcast(x, {2, 5000}));
  EXPECT_TRUE(isEqual(run("unique", call), x));
  EXPECT_TRUE(isEqual(run("unique", {.inputs = {u64({~0ULL, ~0ULL})}}), u64({~0ULL})));
}

TEST(unique, GivesTheRankZeroEmptyArrayForNoElements) {
  EXPECT_TRUE(run("unique", {.inputs = {f32.zeros({0})}}).shape().isShapeless());
}

TEST(unique_with_counts, JoinsTheZerosAndSeparatesTheNans) {
  const Arrays y = runAll("unique_with_counts", {.inputs = {f32({kNan, -0.0, kNan, 0})}});
  EXPECT_TRUE(isEqual(y.at(0), f32({kNan, 0, kNan})));
  EXPECT_TRUE(isEqual(y.at(1), i64({0, 1, 2, 1})));
  EXPECT_TRUE(isEqual(y.at(2), i64({1, 2, 1})));
}

SAMPLES(listdiff) {
  s.add({.inputs = {i32.counting({s.n}).cast(s.type), s.data({3}, 1, 3)}});
}

TEST(listdiff, KeepsOrderRepeatsAndNan) {
  const Arrays y = runAll("listdiff", {.inputs = {f32({4, kNan, 1, 4}), f32({1, kNan})}});
  EXPECT_TRUE(isEqual(y.at(0), f32({4, kNan, 4})));
  EXPECT_TRUE(isEqual(y.at(1), i64({0, 1, 3})));
}

TEST(listdiff, ComparesLargeIntegersExactly) {
  constexpr LongType kLarge = 1LL << 60;
  EXPECT_TRUE(isEqual(run("listdiff", {.inputs = {i64({kLarge, kLarge + 1}), i64({kLarge})}}),
                      i64({kLarge + 1})));
  EXPECT_TRUE(refuses("listdiff", {.inputs = {i32({1}), i32({1})}}, "no element"));
}

SAMPLES(unique_slices) {
  s.add({.inputs = {s.data({2, s.n})}});
  s.add({.inputs = {s.indices({2, s.n}, 2, s.type)}, .ints = {1}, .bools = {false}});
}

TEST(unique_slices, SortsColumnsAsWords) {
  const Arrays y = runAll("unique_slices",
                          {.inputs = {f32({2, 4}, {1, 0, 1, 1, kNan, 5, 2, kNan})}, .ints = {-1}});
  EXPECT_TRUE(isEqual(y[0], f32({2, 3}, {0, 1, 1, 5, 2, kNan})));
  EXPECT_TRUE(isEqual(y[1], i64({1, 2, 0})));
  EXPECT_TRUE(isEqual(y[2], i64({2, 0, 1, 2})));
  EXPECT_TRUE(isEqual(y[3], i64({1, 1, 2})));
}

TEST(unique_slices, TakesStringsInEitherOrder) {
  Call call = {.inputs = {utf8({"b", "ab", "b", ""})}};
  EXPECT_TRUE(isEqual(run("unique_slices", call), utf8({"", "ab", "b"})));
  call.bools = {false};
  EXPECT_TRUE(isEqual(run("unique_slices", call), utf8({"b", "ab", ""})));
}

}  // namespace
}  // namespace sd::test
