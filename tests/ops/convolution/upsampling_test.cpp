#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(upsampling2d) {
  s.add({.inputs = {s.data({2, 2, s.n, 3})}, .ints = {2, 3}});
  s.add({.inputs = {s.data({2, 3, 2, s.n})}, .ints = {1, 2, 1}});
}

TEST(upsampling2d, RepeatsPixels) {
  const Call call = {.inputs = {f32({1, 1, 2, 1}, {1, 2})}, .ints = {2, 2}};
  EXPECT_TRUE(isEqual(run("upsampling2d", call), f32({1, 2, 4, 1}, {1, 1, 2, 2, 1, 1, 2, 2})));
}

}  // namespace
}  // namespace sd::test
