#include "harness/op_test.h"

namespace sd::test {
namespace {

void alikeInputs(Sampler& s) {
  s.add({.inputs = {s.data({2, s.n}), s.data({2, s.n}), s.data({2, s.n})}});
  s.add({.inputs = {s.data({s.n})}});
}

SAMPLES_FROM(mergeadd, alikeInputs);
SAMPLES_FROM(mergeavg, alikeInputs);
SAMPLES_FROM(mergemax, alikeInputs);
SAMPLES_FROM(mergemaxindex, alikeInputs);

TEST(mergeadd, ConvertsEachInputFirst) {
  EXPECT_TRUE(isEqual(run("mergeadd", {.inputs = {i32({1, 2}), f32({0.75, 1}), f32({0.75, 1})}}),
                      i32({1, 4})));
  EXPECT_TRUE(
      refuses("mergeadd", {.inputs = {f32({1, 2}), f32({1})}}, "each input must have the shape"));
}

TEST(mergeavg, HasFullPrecision) {
  EXPECT_TRUE(isEqual(run("mergeavg", {.inputs = {f64({1}), f64({2}), f64({6})}}), f64({3})));
}

TEST(mergeavg_bp, TruncatesTheSharesOfIntegers) {
  const Call call = {.inputs = {i32({1, 1}), i32({1, 1}), i32({7, -7})}};
  EXPECT_TRUE(isEqual(run("mergeavg_bp", call), i32({3, -3})));
}

TEST(mergemax, GivesTheTrueMaximum) {
  EXPECT_TRUE(isEqual(
      run("mergemax", {.inputs = {f32({kNan, -kInf, 1, kNan}), f32({2, -kInf, kNan, kNan})}}),
      f32({2, -kInf, 1, kNan})));
  EXPECT_TRUE(isEqual(run("mergemax", {.inputs = {u8({0}), u8({0})}}), u8({0})));
}

TEST(mergemax_bp, FavoursTheFirstOfATie) {
  EXPECT_TRUE(isEqual(run("mergemax_bp", {.inputs = {f32({1, 1}), f32({1, 2}), f32({5, 6})}}),
                      f32({5, 0})));
}

TEST(mergemaxindex, FindsTheFirstLargest) {
  EXPECT_TRUE(isEqual(run("mergemaxindex", {.inputs = {u8({0, 1}), u8({1, 1})}}), i32({1, 0})));
  EXPECT_TRUE(
      refuses("mergemaxindex", {.inputs = {f32({1})}, .ints = {FLOAT32}}, "int32 or int64"));
}

}  // namespace
}  // namespace sd::test
