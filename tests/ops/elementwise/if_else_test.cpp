#include "harness/strings.h"
#include "ops/elementwise/sampling.h"

namespace sd::test {
namespace {

SAMPLES(if_else) {
  s.add({.inputs = {s.mask({3, s.n}), s.data({3, s.n}), s.data({3, s.n})}});
  s.add({.inputs = {s.mask({2, 1, s.n}), s.data({3, 1}), s.data({})}});
  s.add({.inputs = {s.mask({s.n}), s.data({}), s.data({3, s.n})}});
}

TEST(if_else, BroadcastsAllThree) {
  EXPECT_TRUE(gives("if_else", {boolean({2, 1}, {1, 0}), f32({1, kNan, 3}), f64.scalar(-kInf)},
                    f32({2, 3}, {1, kNan, 3, -kInf, -kInf, -kInf})));
  EXPECT_TRUE(gives("if_else", {boolean({1, 1}, {0}), i64.scalar(1), i64({-1, (1LL << 60) + 1})},
                    i64({1, 2}, {-1, (1LL << 60) + 1})));
}

TEST(if_else, ChoosesStrings) {
  EXPECT_TRUE(gives("if_else", {boolean({2, 1}, {1, 0}), utf8({"a", "bc"}), utf16.scalar("none")},
                    utf8({2, 2}, {"a", "bc", "none", "none"})));
}

TEST(if_else, RefusesWhatDoesNotFit) {
  EXPECT_TRUE(refuses("if_else", {.inputs = {boolean({1, 0}), f32({1, 2, 3}), f32({1})}}, "[3]"));
  EXPECT_TRUE(refuses("if_else", {.inputs = {boolean({1}), f32({1}), utf8({"a"})}}, "strings"));
}

TEST(equals, BroadcastsStrings) {
  EXPECT_TRUE(gives("equals", {utf8({2, 1}, {"a", "ab"}), utf8({"ab", "", "a"})},
                    boolean({2, 3}, {0, 0, 1, 1, 0, 0})));
  EXPECT_TRUE(refuses("equals", {.inputs = {utf8({"1"}), i32({1})}}, "one dtype"));
}

}  // namespace
}  // namespace sd::test
