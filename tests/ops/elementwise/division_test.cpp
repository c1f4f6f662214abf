#include "ops/elementwise/sampling.h"

namespace sd::test {
namespace {

/// No divisor is near 0, and signs differ.
void quotientPairs(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n}), s.data({3, s.n}, 1, 3)}});
  s.add({.inputs = {s.data({2, 1, s.n}), s.data({3, 1}, 1, 3)}});
  s.add({.inputs = {s.data({s.n}), s.data({}, 1, 3)}});
}

SAMPLES_FROM(divide, quotientPairs);
SAMPLES_FROM(realdiv, quotientPairs);
SAMPLES_FROM(divide_no_nan, quotientPairs);
SAMPLES_FROM(floordiv, quotientPairs);
SAMPLES_FROM(truncatediv, quotientPairs);
SAMPLES_FROM(floormod, quotientPairs);
SAMPLES_FROM(mod, quotientPairs);
SAMPLES_FROM(fmod, quotientPairs);
SAMPLES_FROM(ieee_remainder, quotientPairs);
SAMPLES_FROM(reversedivide, positivePairs);
SAMPLES_FROM(reversemod, positivePairs);

TEST(divide, TruncatesIntegers) {
  EXPECT_TRUE(gives("divide", {i32({7, -7, 7, -7}), i32({2, 2, -2, -2})}, i32({3, -3, -3, 3})));
}

TEST(divide, FollowsIeeeForFloats) {
  EXPECT_TRUE(gives("divide", {f32({1, 0}), f32({0})}, f32({kInf, kNan})));
}

TEST(divide, RefusesUndefinedIntegerQuotients) {
  EXPECT_TRUE(refuses("divide", {.inputs = {i32({1, 2}), i32({1, 0})}}, "division by zero"));
  EXPECT_TRUE(refuses("divide", {.inputs = {i32({1}), f32({0.5})}}, "division by zero"));
  EXPECT_TRUE(
      refuses("divide", {.inputs = {i32({-2147483648}), i32({-1})}}, "smallest int32 by -1"));
}

TEST(divide, WrapsTheQuotientsOfNarrowIntegers) {
  for (const char* op : {"divide", "divide_no_nan", "floordiv", "truncatediv"}) {
    EXPECT_TRUE(gives(op, {i8({-1, -128}), i8.scalar(-1)}, i8({1, -128}))) << op;
    EXPECT_TRUE(
        gives(op, {i16.filled({99}, -32768), i16.filled({99}, -1)}, i16.filled({99}, -32768)))
        << op;
  }
  EXPECT_TRUE(gives("mod", {i8({-128}), i8({-1})}, i8({0})));
}

TEST(divide, WritesNothingWhenItRefuses) {
  Arrays outputs = {i32({9, 9})};
  EXPECT_THROW(runInto("divide", {.inputs = {i32({4, 4}), i32({2, 0})}}, outputs), Error);
  EXPECT_TRUE(isEqual(outputs[0], i32({9, 9})));
}

TEST(realdiv, NeedsAFloatX) {
  EXPECT_TRUE(gives("realdiv", {f32({1}), i32({4})}, f32({0.25})));
  EXPECT_TRUE(refuses("realdiv", {.inputs = {i32({1}), i32({4})}}, "got int32"));
}

TEST(reversedivide, DividesYByX) {
  EXPECT_TRUE(gives("reversedivide", {f32({4}), i32({1, 2})}, f32({0.25, 0.5})));
  EXPECT_TRUE(refuses("reversedivide", {.inputs = {i32({0}), i32({1})}}, "division by zero"));
}

TEST(divide_no_nan, IsZeroForAZeroDivisor) {
  EXPECT_TRUE(gives("divide_no_nan", {f32({kNan, 1, 1}), f32({0, 0, 4})}, f32({0, 0, 0.25})));
  EXPECT_TRUE(gives("divide_no_nan", {i32({1, 7}), i32({0, 2})}, i32({0, 3})));
  EXPECT_TRUE(refuses("divide_no_nan", {.inputs = {i32({-2147483648}), i32({-1})}}, "overflows"));
}

TEST(floordiv, RoundsDown) {
  EXPECT_TRUE(gives("floordiv", {i32({7, -7, 7, -7}), i32({2, 2, -2, -2})}, i32({3, -4, -4, 3})));
  EXPECT_TRUE(gives("floordiv", {f32({7.5, -7.5, 7.5}), f32({2, 2, -2})}, f32({3, -4, -4})));
  EXPECT_TRUE(refuses("floordiv", {.inputs = {u8({1}), u8({0})}}, "division by zero"));
}

TEST(truncatediv, KeepsFractionsAndHighBits) {
  EXPECT_TRUE(gives("truncatediv", {f32({5, -1}), f32({2.9, 0.3})}, f32({1, -3})));
  EXPECT_TRUE(gives("truncatediv", {i64({9007199254740993}), i64({1})}, i64({9007199254740993})));
}

TEST(floormod, HasTheSignOfY) {
  EXPECT_TRUE(gives("floormod", {i32({7, -7, 7, -7}), i32({2, 2, -2, -2})}, i32({1, 1, -1, -1})));
  EXPECT_TRUE(gives("floormod", {f32({7.5, -7.5, 7.5}), f32({2, 2, -2})}, f32({1.5, 0.5, -0.5})));
  EXPECT_TRUE(gives("floormod", {f32({1, -1e-20, 4}), f32({0, 1, -2})}, f32({kNan, 0, 0})));
}

TEST(floormod, IsExactForIntegers) {
  EXPECT_TRUE(gives("floormod", {i64({9007199254740993}), i64({10})}, i64({3})));
  EXPECT_TRUE(gives("floormod", {i32({-2147483648}), i32({-1})}, i32({0})));
  EXPECT_TRUE(refuses("floormod", {.inputs = {i32({1}), i32({0})}}, "division by zero"));
}

TEST(mod, HasTheSignOfY) {
  EXPECT_TRUE(gives("mod", {i32({7, -7, 7, -7}), i32({2, 2, -2, -2})}, i32({1, 1, -1, -1})));
  EXPECT_TRUE(gives("mod", {f32({7.5, -7.5, 7.5}), f32({2, 2, -2})}, f32({1.5, 0.5, -0.5})));
  EXPECT_TRUE(gives("mod", {f32({1}), f32({kInf})}, f32({kNan})));
}

TEST(reversemod, IsModWithTheInputsSwapped) {
  EXPECT_TRUE(gives("reversemod", {f32({2, 0.5}), f32({-7.5, 1.25})}, f32({0.5, 0.25})));
}

TEST(fmod, HasTheSignOfX) {
  EXPECT_TRUE(gives("fmod", {i32({7, -7, 7, -7}), i32({2, 2, -2, -2})}, i32({1, -1, 1, -1})));
  EXPECT_TRUE(gives("fmod", {f32({7.5, -7.5, 7.5}), f32({2, 2, -2})}, f32({1.5, -1.5, 1.5})));
}

TEST(ieee_remainder, TakesTheEvenQuotientOnATie) {
  EXPECT_TRUE(
      gives("ieee_remainder", {i32({7, 5, -7, 8}), i32({2, 2, -2, 5})}, i32({-1, 1, 1, -2})));
  EXPECT_TRUE(
      gives("ieee_remainder", {f32({7.5, -7.5, 7.5}), f32({2, 2, -2})}, f32({-0.5, 0.5, -0.5})));
}

}  // namespace
}  // namespace sd::test
