#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(trace) {
  s.add({.inputs = {s.data({s.n, s.n})}});
  s.add({.inputs = {s.data({s.n, 2, 3})}});
}

TEST(trace, SumsTheDiagonalOfEachMatrix) {
  EXPECT_TRUE(isEqual(run("trace", {.inputs = {f32.counting({2, 2, 3})}}), f32({4, 16})));
}

}  // namespace
}  // namespace sd::test
