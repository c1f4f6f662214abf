#include "harness/strings.h"
#include "ops/elementwise/sampling.h"

namespace sd::test {
namespace {

SAMPLES(cast_like) {
  s.add({.inputs = {s.data({3, s.n}), f64({0})}});
  s.add({.inputs = {s.data({3, s.n}), s.data({2})}});
}

TEST(cast_like, TakesOnlyTheDtype) {
  EXPECT_TRUE(gives("cast_like", {f32({1.9, -2.9}), i16.zeros({0, 3})}, i16({1, -2})));
  EXPECT_TRUE(gives("cast_like", {i16({200, 256}), i8({0})}, i8({-56, 0})));
}

TEST(cast_like, RefusesLossIfAsked) {
  EXPECT_TRUE(tryRun("cast_like", {.inputs = {i16({100}), i8({0})}, .bools = {true}}).has_value());
  EXPECT_TRUE(refuses("cast_like", {.inputs = {i16({200}), i8({0})}, .bools = {true}}, "fit int8"));
  EXPECT_TRUE(
      refuses("cast_like", {.inputs = {f32({2}), i8({0})}, .bools = {true}}, "lose values"));
}

TEST(cast_like, ReadsNumbersFromStrings) {
  EXPECT_TRUE(gives("cast_like", {utf8({"0.5", "-1E3", "+INF", "-inf", "NaN"}), f32({0})},
                    f32({0.5, -1000, kInf, -kInf, kNan})));
  EXPECT_TRUE(gives("cast_like", {utf16({"9007199254740993", "+7", "100.5"}), i64({0})},
                    i64({9007199254740993, 7, 100})));
  EXPECT_TRUE(gives("cast_like", {utf8({"18446744073709551614"}), u64({0})}, u64({~1ULL})));
  for (const char* text : {"", "1 2", "+-1", "one"}) {
    EXPECT_TRUE(refuses("cast_like", {.inputs = {utf8({text}), f32({0})}}, "not a number"));
  }
}

TEST(cast_like, SpellsNumbersInFull) {
  EXPECT_TRUE(gives("cast_like", {f32({0.1, 3, -kInf, kNan}), utf8({""})},
                    utf8({"0.1", "3", "-INF", "NaN"})));
  EXPECT_TRUE(gives("cast_like", {u64({~0ULL}), utf32({""})}, utf32({"18446744073709551615"})));
  EXPECT_TRUE(gives("cast_like", {utf16({"a"}), utf8({""})}, utf8({"a"})));
}

}  // namespace
}  // namespace sd::test
