#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(gather) {
  s.add({.inputs = {s.data({4, 3}), s.indices({s.n}, 4)}});
  s.add({.inputs = {s.data({s.n, 4})}, .ints = {-1, 3, 0}});
}

TEST(gather, TakesSlicesInTheOrderOfTheIndices) {
  const NDArray y = run("gather", {.inputs = {f32.counting({3, 2}), i32({2, 0})}});
  EXPECT_TRUE(isEqual(y, f32({2, 2}, {4, 5, 0, 1})));
}

TEST(gather, RefusesAnIndexOutOfRange) {
  EXPECT_TRUE(refuses("gather", {.inputs = {f32.zeros({4, 2}), i32({4})}},
                      "index 4 is out of range for axis 0 of shape [4, 2]"));
}

}  // namespace
}  // namespace sd::test
