#include "ops/elementwise/sampling.h"

namespace sd::test {
namespace {

/// So near 0 that the steps of a narrow float do not hide its slope.
void tinyValues(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n}, -1e-5, 1e-5)}}).loosenedBy(1e4);
  s.add({.inputs = {s.data({3, s.n})}})
      .without(Expectation::GradientMatchesDifferences, "rounding is coarser than the step");
}

SAMPLES_FROM(to_double, anyValues);
SAMPLES_FROM(to_int32, anyValues);
SAMPLES_FROM(to_int64, anyValues);
SAMPLES_FROM(to_uint32, anyValues);
SAMPLES_FROM(to_uint64, anyValues);
SAMPLES_FROM(to_float32, tinyValues);
SAMPLES_FROM(to_float16, tinyValues);

SAMPLES(cast) {
  s.add({.inputs = {s.data({3, s.n})}, .ints = {DOUBLE}});
  s.add({.inputs = {s.data({s.n})}, .dtypes = {DOUBLE}});
}

SAMPLES(bitcast) {
  s.add({.inputs = {s.data({3, s.n})}, .ints = {UINT8}})
      .without(Expectation::SameValuesInEveryType, "each type has its own bytes");
}

SAMPLES(min_max_datatype) {
  s.add({.ints = {INT16, 1}});
}

SAMPLES(broadcastgradientargs) {
  s.add({.inputs = {i32({2, 1, 4}).cast(s.type), i32({3, 1}).cast(s.type)}});
}

TEST(cast, PrefersTheDtypeArgument) {
  EXPECT_TRUE(
      isEqual(run("cast", {.inputs = {f32({-1.75, 2.5})}, .ints = {DOUBLE}, .dtypes = {INT8}}),
              i8({-1, 2})));
  EXPECT_TRUE(
      isEqual(run("cast", {.inputs = {bf16({-0.0, kNan})}, .ints = {BOOL}}), boolean({0, 1})));
  EXPECT_TRUE(refuses("cast", {.inputs = {f32({1})}}, "the dtype is missing"));
}

TEST(to_double, Converts) {
  EXPECT_TRUE(gives("to_double", {i8({3, -1})}, f64({3, -1})));
}

TEST(to_float32, Converts) {
  EXPECT_TRUE(gives("to_float32", {i8({3, -1})}, f32({3, -1})));
}

TEST(to_float16, Converts) {
  EXPECT_TRUE(gives("to_float16", {i8({3, -1})}, f16({3, -1})));
}

TEST(to_int32, Converts) {
  EXPECT_TRUE(gives("to_int32", {i8({3, -1})}, i32({3, -1})));
}

TEST(to_int64, Converts) {
  EXPECT_TRUE(gives("to_int64", {i8({3, -1})}, i64({3, -1})));
}

TEST(to_uint32, Converts) {
  EXPECT_TRUE(gives("to_uint32", {i8({3, -1})}, u32({3, 4294967295})));
}

TEST(to_uint64, Converts) {
  EXPECT_TRUE(gives("to_uint64", {i8({3, -1})}, u64({3, 18446744073709551615U})));
}

TEST(bitcast, SplitsAndJoinsLittleEndian) {
  EXPECT_TRUE(
      isEqual(run("bitcast", {.inputs = {f32({1})}, .ints = {UINT16}}), u16({1, 2}, {0, 0x3F80})));
  EXPECT_TRUE(
      isEqual(run("bitcast", {.inputs = {u16({0, 0x3F80})}, .ints = {FLOAT32}}), f32.scalar(1)));
  EXPECT_TRUE(refuses("bitcast", {.inputs = {u8({1, 2})}, .ints = {INT32}}, "must have size 4"));
}

TEST(min_max_datatype, GivesTheEndsOfTheFiniteRange) {
  EXPECT_TRUE(isEqual(run("min_max_datatype", {.inputs = {}, .ints = {INT64, 0}}),
                      i64.scalar(std::numeric_limits<LongType>::min())));
  EXPECT_TRUE(
      isEqual(run("min_max_datatype", {.inputs = {}, .ints = {HALF, 0}}), f16.scalar(-65504)));
  EXPECT_TRUE(isEqual(run("min_max_datatype", {.inputs = {}, .ints = {FLOAT32, 1}}),
                      f32.scalar(0x1.fffffep127)));
}

TEST(broadcastgradientargs, ListsTheAxesOfSizeOne) {
  const Arrays axes = runAll("broadcastgradientargs", {.inputs = {i32({2, 1, 4}), i32({3, 1})}});
  EXPECT_TRUE(isEqual(axes[0], i32({1})));
  EXPECT_TRUE(isEqual(axes[1], i32({0, 2})));
  EXPECT_TRUE(gives("broadcastgradientargs", {i32({1, 2}), i32({1, 2})}, i32.zeros({0})));
  EXPECT_TRUE(refuses("broadcastgradientargs", {.inputs = {i32({2}), i32({3})}}, "[2] and [3]"));
}

}  // namespace
}  // namespace sd::test
