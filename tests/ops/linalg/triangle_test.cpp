#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(triangle) {
  s.add({.inputs = {s.data({3, s.n})}});
  s.add({.inputs = {s.data({2, s.n, 4}), i64.scalar(-1)}, .bools = {false}});
}

TEST(triangle, KeepsEitherSideOfADiagonal) {
  const auto kept = [](LongType k, bool upper) {
    return run("triangle", {.inputs = {i8.counting({2, 3}, 1), i64.scalar(k)}, .bools = {upper}});
  };
  EXPECT_TRUE(isEqual(kept(1, true), i8({2, 3}, {0, 2, 3, 0, 0, 6})));
  EXPECT_TRUE(isEqual(kept(1, false), i8({2, 3}, {1, 2, 0, 4, 5, 6})));
  EXPECT_TRUE(isEqual(kept(INT64_MIN, true), i8.counting({2, 3}, 1)));
  EXPECT_TRUE(isEqual(kept(INT64_MIN, false), i8.zeros({2, 3})));
}

}  // namespace
}  // namespace sd::test
