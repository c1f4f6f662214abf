#include "harness/op_test.h"
#include "harness/strings.h"

namespace sd::test {
namespace {

SAMPLES(nonzero) {
  s.add({.inputs = {s.data({2, s.n})}});
  s.add({.inputs = {s.mask({s.n, 3, 2})}});
}

TEST(nonzero, GivesARowForEachAxis) {
  EXPECT_TRUE(isEqual(run("nonzero", {.inputs = {f32({2, 2}, {0, 1, kNan, -2})}}),
                      i64({2, 3}, {0, 1, 1, 1, 0, 1})));
  EXPECT_TRUE(isEqual(run("nonzero", {.inputs = {f32.zeros({2, 2})}}), i64.zeros({2, 0})));
  EXPECT_TRUE(isEqual(run("nonzero", {.inputs = {utf8({"", "a"})}}), i64({1, 1}, {1})));
}

}  // namespace
}  // namespace sd::test
