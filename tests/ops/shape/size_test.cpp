#include "harness/op_test.h"

namespace sd::test {
namespace {

void oneArray(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n})}});
}

SAMPLES_FROM(rank, oneArray);
SAMPLES_FROM(size, oneArray);

TEST(rank, CountsAxes) {
  EXPECT_TRUE(isEqual(run("rank", {.inputs = {f32.zeros({2, 0, 3})}}), i32.scalar(3)));
}

TEST(size, CountsElements) {
  EXPECT_TRUE(isEqual(run("size", {.inputs = {u8.zeros({2, 3})}}), i64.scalar(6)));
}

}  // namespace
}  // namespace sd::test
