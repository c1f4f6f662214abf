#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(crop_and_resize) {
  const NDArray boxes = f32({3, 4}, {0.125, 0.25, 0.875, 1, 1, 1.25, 0.25, -0.125, 2, 2, 3, 3});
  s.add({.inputs = {s.data({2, 5, 4, s.n}), boxes, i32({1, 1, 0}), i32({3, 6})}, .floats = {7}});
  s.add({.inputs = {s.data({2, 4, 6, 3}), boxes, i64({0, 1, 0}), i32({s.n, 3})}, .ints = {1}});
}

NDArray cropOf(const NDArray& images, std::initializer_list<double> box, LongType height,
               LongType width, LongType method = 0) {
  return run("crop_and_resize",
             {.inputs = {images, f32({1, 4}, box), i32({0}), i32({height, width})},
              .floats = {99},
              .ints = {method}});
}

TEST(crop_and_resize, FlipsAndExtrapolates) {
  const NDArray x = f32({1, 2, 2, 1}, {1, 2, 3, 4});
  EXPECT_TRUE(isEqual(cropOf(x, {0, 0, 1, 1}, 1, 1), f32({1, 1, 1, 1}, {2.5})));
  EXPECT_TRUE(isEqual(cropOf(x, {1, 1, 0, 0}, 2, 3), f32({1, 2, 3, 1}, {4, 3.5, 3, 2, 1.5, 1})));
  EXPECT_TRUE(isEqual(cropOf(x, {-1, -1, 1, 1}, 3, 3),
                      f32({1, 3, 3, 1}, {99, 99, 99, 99, 1, 2, 99, 3, 4})));
  EXPECT_TRUE(isEqual(cropOf(x, {0, 0, 0, 1}, 1, 3, 1), f32({1, 1, 3, 1}, {1, 2, 2})));
  EXPECT_TRUE(isEqual(cropOf(x, {kNan, 0, 1, kInf}, 2, 2), f32.filled({1, 2, 2, 1}, 99)));
}

TEST(crop_and_resize, KeepsFractionalBoxesForIntegerImages) {
  EXPECT_TRUE(isEqual(cropOf(u8({1, 1, 2, 1}, {0, 10}), {0, 0.25, 0, 0.75}, 1, 3),
                      u8({1, 1, 3, 1}, {2, 5, 7})));
}

TEST(crop_and_resize, StaysInsideUpToTheBorder) {
  const NDArray flat = f32.filled({1, 8, 6, 1}, 3);
  for (LongType size = 1; size < 30; ++size) {
    EXPECT_TRUE(
        isEqual(cropOf(flat, {0.7, 0.1, 0, 1}, size, size), f32.filled({1, size, size, 1}, 3)));
  }
}

TEST(crop_and_resize, ChecksTheBoxIndices) {
  for (const LongType index : {-1, 1}) {
    const Call call = {
        .inputs = {f32.zeros({1, 2, 2, 1}), f32.zeros({1, 4}), i32({index}), i32({1, 1})}};
    EXPECT_TRUE(refuses("crop_and_resize", call, "out of range"));
  }
}

SAMPLES(extract_image_patches) {
  s.add({.inputs = {s.data({2, 4, s.n, 2})}, .ints = {2, 3, 1, 2, 2, 1, 1}});
  s.add({.inputs = {s.data({2, 4, 5, s.n})}, .ints = {2, 2, 2, 1, 1, 2, 0}});
}

TEST(extract_image_patches, StridesAndDilates) {
  const Call call = {.inputs = {i32.counting({1, 3, 5, 1})}, .ints = {2, 2, 1, 2, 2, 1, 0}};
  EXPECT_TRUE(
      isEqual(run("extract_image_patches", call), i32({1, 1, 2, 4}, {0, 1, 10, 11, 2, 3, 12, 13})));
}

TEST(extract_image_patches, PadsAsTensorFlowDoes) {
  const NDArray x = i32.counting({1, 1, 4, 1}, 1);
  EXPECT_TRUE(isEqual(run("extract_image_patches", {.inputs = {x}, .ints = {1, 3, 1, 2, 1, 1, 1}}),
                      i32({1, 1, 2, 3}, {1, 2, 3, 3, 4, 0})));
  EXPECT_TRUE(isEqual(run("extract_image_patches", {.inputs = {x}, .ints = {1, 5, 1, 3, 1, 1, 1}}),
                      i32({1, 1, 2, 5}, {0, 0, 1, 2, 3, 2, 3, 4, 0, 0})));
}

TEST(extract_image_patches, RefusesBadWindows) {
  const NDArray x = f32.zeros({1, 2, 2, 1});
  EXPECT_TRUE(
      refuses("extract_image_patches", {.inputs = {x}, .ints = {1, 1, 0, 1, 1, 1, 0}}, "positive"));
  EXPECT_TRUE(refuses("extract_image_patches", {.inputs = {x}, .ints = {9, 1, 1, 1, 1, 1, 0}},
                      "does not fit"));
}

}  // namespace
}  // namespace sd::test
