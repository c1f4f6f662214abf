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

TEST(upsampling2d_bp, SumsBlocksAndIgnoresWhatIsLeftOver) {
  const Arrays inputs = {f32.zeros({1, 1, 1, 2}), f32({1, 1, 1, 5}, {1, 2, 3, 4, 5})};
  EXPECT_TRUE(
      isEqual(run("upsampling2d_bp", {.inputs = inputs, .ints = {1}}), f32({1, 1, 1, 2}, {3, 7})));
}

TEST(upsampling2d_bp, TakesTheArgumentsOfTheForwardOp) {
  const Arrays inputs = {f32.zeros({1, 1, 1, 2}), f32.counting({1, 2, 2, 2})};
  EXPECT_TRUE(isEqual(run("upsampling2d_bp", {.inputs = inputs, .ints = {2, 2, 0}}),
                      f32({1, 1, 1, 2}, {12, 16})));
}

SAMPLES(upsampling3d) {
  s.add({.inputs = {s.data({2, 2, 1, s.n, 3})}, .ints = {2, 3, 1}});
  s.add({.inputs = {s.data({1, 3, 2, 2, s.n})}, .ints = {1, 2, 2, 1}});
}

TEST(upsampling3d, RepeatsVoxels) {
  const Call call = {.inputs = {f32({1, 1, 2, 1, 1}, {1, 2})}, .ints = {2, 1, 2, 1}};
  EXPECT_TRUE(isEqual(run("upsampling3d", call), f32({1, 1, 4, 1, 2}, {1, 1, 1, 1, 2, 2, 2, 2})));
}

}  // namespace
}  // namespace sd::test
