#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(l2_loss) {
  s.add({.inputs = {s.data({3, s.n})}});
}

TEST(l2_loss, IsHalfTheSumOfSquares) {
  EXPECT_TRUE(isEqual(run("l2_loss", {.inputs = {f32({3, -4})}}), f32.scalar(12.5)));
}

TEST(l2_loss, FitsAlthoughTheSumDoesNot) {
  EXPECT_TRUE(isEqual(run("l2_loss", {.inputs = {f32({0x1p64})}}), f32.scalar(0x1p127)));
}

}  // namespace
}  // namespace sd::test
