#include "harness/op_test.h"

namespace sd::test {
namespace {

/// One image of one row and one channel.
NDArray pixelRow(std::initializer_list<double> values) {
  return f32({1, static_cast<LongType>(values.size()), 1}, values);
}

/// `call` runs on ordinary images, and also on values so small that the rounding of a float32
/// result does not drown the differences that check the gradient.
void addFloat32Resize(Sampler& s, DimSpan dims, Call call) {
  call.inputs.insert(call.inputs.begin(), s.data(dims));
  s.add(call).without(Expectation::GradientMatchesDifferences, "the result is float32");

  call.inputs[0] = s.data(dims, -1e-6, 1e-6);
  s.add(call);
}

SAMPLES(resize_bilinear) {
  s.add({.inputs = {s.data({2, 3, s.n, 3})}, .ints = {5, s.n + 2}, .bools = {true}});
  s.add({.inputs = {s.data({5, 4, s.n}), i32({3, 7})}, .bools = {false, true}});
  s.add({.inputs = {s.data({1, s.n, 2, 1})}, .ints = {s.n, 2}});
}

TEST(resize_bilinear, FollowsEachAlignment) {
  const auto resized = [](LongType width, std::vector<bool> flags) {
    return run("resize_bilinear",
               {.inputs = {pixelRow({0, 12})}, .ints = {1, width}, .bools = std::move(flags)});
  };
  EXPECT_TRUE(isEqual(resized(4, {}), pixelRow({0, 6, 12, 12})));
  EXPECT_TRUE(isEqual(resized(5, {true}), pixelRow({0, 3, 6, 9, 12})));
  EXPECT_TRUE(isEqual(resized(4, {false, true}), pixelRow({0, 3, 9, 12})));
}

TEST(resize_bilinear, BlendsBothAxesOfEachChannel) {
  const Call call = {.inputs = {u8.counting({2, 2, 2}), i64({3, 3})}, .bools = {true}};
  EXPECT_TRUE(isEqual(run("resize_bilinear", call),
                      f32({3, 3, 2}, {0, 1, 1, 2, 2, 3, 2, 3, 3, 4, 4, 5, 4, 5, 5, 6, 6, 7})));
}

TEST(resize_bilinear, KeepsAFlatImageExactly) {
  EXPECT_TRUE(
      isEqual(run("resize_bilinear", {.inputs = {f32.filled({7, 9, 3}, 255)}, .ints = {23, 31}}),
              f32.filled({23, 31, 3}, 255)));
}

TEST(resize_bilinear, BlendsValuesWhoseDifferenceIsNotFinite) {
  const Call call = {.inputs = {pixelRow({-3e38, 3e38, kInf})}, .ints = {1, 5}, .bools = {true}};
  EXPECT_TRUE(isEqual(run("resize_bilinear", call), pixelRow({-3e38, 0, 3e38, kInf, kInf})));
}

TEST(resize_bilinear, RefusesBadArguments) {
  const NDArray x = pixelRow({1, 2});
  EXPECT_TRUE(refuses("resize_bilinear", {.inputs = {x}}, "size is needed"));
  EXPECT_TRUE(refuses("resize_bilinear", {.inputs = {x}, .ints = {2, -1}}, "negative"));
  EXPECT_TRUE(refuses("resize_bilinear", {.inputs = {x, i32({2, 2})}, .ints = {2, 2}}, "both"));
  EXPECT_TRUE(refuses("resize_bilinear", {.inputs = {x}, .ints = {2, 2}, .bools = {true, true}},
                      "both be true"));
  EXPECT_TRUE(refuses("resize_bilinear", {.inputs = {f32({1})}, .ints = {2, 2}}, "channels]"));
  EXPECT_TRUE(
      refuses("resize_bilinear", {.inputs = {f32.zeros({0, 2, 1})}, .ints = {2, 2}}, "no pixels"));
}

SAMPLES(resize_nearest_neighbor) {
  s.add({.inputs = {s.data({2, 3, s.n, 3})}, .ints = {5, s.n + 2}, .bools = {true}});
  s.add({.inputs = {s.data({5, 9, s.n}), i32({3, 4})}, .bools = {false, true}});
}

TEST(resize_nearest_neighbor, FollowsEachAlignment) {
  const auto resized = [](std::vector<bool> flags) {
    return run("resize_nearest_neighbor",
               {.inputs = {pixelRow({0, 1, 2, 3})}, .ints = {1, 3}, .bools = std::move(flags)});
  };
  EXPECT_TRUE(isEqual(resized({}), pixelRow({0, 1, 2})));
  EXPECT_TRUE(isEqual(resized({true}), pixelRow({0, 2, 3})));
  EXPECT_TRUE(isEqual(resized({false, true}), pixelRow({0, 2, 3})));
}

TEST(resize_nearest_neighbor, KeepsLargeIntegers) {
  constexpr LongType kLarge = (1LL << 60) + 1;
  EXPECT_TRUE(isEqual(
      run("resize_nearest_neighbor", {.inputs = {i64.filled({1, 1, 1}, kLarge)}, .ints = {2, 2}}),
      i64.filled({2, 2, 1}, kLarge)));
}

SAMPLES(resize_bicubic) {
  addFloat32Resize(s, {2, 3, s.n, 3}, {.inputs = {i32({5, s.n + 4})}});
  addFloat32Resize(s, {9, 3, s.n}, {.inputs = {i32({4, 7})}, .bools = {false, true}});
}

TEST(resize_bicubic, SpreadsAnImpulseByKeysKernel) {
  const auto firstRow = [](bool halfPixel) {
    const Call call = {.inputs = {pixelRow({0, 0, 128, 0, 0, 0}), i32({4, 12})},
                       .bools = {false, halfPixel}};
    return views::slice(views::slice(run("resize_bicubic", call), 0, 0, 1), 1, 3, 5).dup();
  };
  EXPECT_TRUE(isClose(firstRow(false), pixelRow({76, 128, 76, 0, -12})));
  EXPECT_TRUE(isClose(firstRow(true), pixelRow({29, 111, 111, 29, -9})));
}

TEST(resize_bicubic, ConvertsIntoAFloat64Output) {
  const Arrays wide = {f64.zeros({4, 4, 1})};
  runInto("resize_bicubic", {.inputs = {pixelRow({3}), i32({4, 4})}}, wide);
  EXPECT_TRUE(isClose(wide[0], f64.filled({4, 4, 1}, 3), 1e-6));
  EXPECT_TRUE(refuses("resize_bicubic", {.inputs = {pixelRow({3}), i32({3, 4})}}, "at least"));
}

SAMPLES(resize_area) {
  addFloat32Resize(s, {2, 7, s.n, 2}, {.ints = {3, s.n + 1}});
  addFloat32Resize(s, {2, 7, s.n}, {.inputs = {i32({3, 3})}, .bools = {true}});
}

TEST(resize_area, WeighsPixelsByTheirOverlap) {
  EXPECT_TRUE(isClose(run("resize_area", {.inputs = {pixelRow({3, 6, 12})}, .ints = {1, 2}}),
                      pixelRow({4, 10})));
  EXPECT_TRUE(isClose(run("resize_area", {.inputs = {pixelRow({2, 6})}, .ints = {1, 3}}),
                      pixelRow({2, 4, 6})));
}

TEST(resize_area, RepeatsALonePixelBetweenAlignedCorners) {
  EXPECT_TRUE(
      isEqual(run("resize_area", {.inputs = {pixelRow({5})}, .ints = {1, 2}, .bools = {true}}),
              pixelRow({5, 5})));
}

SAMPLES(resize_images) {
  addFloat32Resize(s, {2, 3, s.n, 2}, {.ints = {4, s.n + 1, 1}});
  addFloat32Resize(s, {3, 4, s.n}, {.inputs = {i32({5, 2}), i32.scalar(2)}, .bools = {true, true}});
}

TEST(resize_images, MatchesTheOpOfEachMethod) {
  const NDArray x = i32({2, 3, 1}, {5, 1, 8, 2, 9, 4});
  LongType method = 0;
  for (const char* op :
       {"resize_bilinear", "resize_nearest_neighbor", "resize_bicubic", "resize_area"}) {
    const NDArray expected = run(op, {.inputs = {x, i32({4, 6})}, .bools = {true}}).cast(FLOAT32);
    const Call byArguments = {.inputs = {x}, .ints = {4, 6, method}, .bools = {true}};
    const Call byRatio = {.inputs = {x, i32({4, 99})}, .ints = {method++}, .bools = {true, true}};
    EXPECT_TRUE(isEqual(run("resize_images", byArguments), expected)) << op;
    EXPECT_TRUE(isEqual(run("resize_images", byRatio), expected)) << op;
  }
  EXPECT_TRUE(refuses("resize_images", {.inputs = {x}, .ints = {4, 6, 4}}, "method"));
}

SAMPLES(image_resize) {
  s.add({.inputs = {s.data({2, 3, s.n, 2}), i32({4, s.n + 1})}, .ints = {1, 1, 2}});
  addFloat32Resize(s, {2, s.n, 9, 3},
                   {.inputs = {i32({3, 4})}, .ints = {5}, .bools = {false, true}});
  addFloat32Resize(s, {3, 4, s.n}, {.inputs = {i32({5, 6})}});
}

TEST(image_resize, WidensTheFilterToAntialias) {
  const NDArray x = pixelRow({7, 0, 0, 14});
  EXPECT_TRUE(isClose(run("image_resize", {.inputs = {x, i32({1, 2})}}), pixelRow({3.5, 7})));
  EXPECT_TRUE(isClose(run("image_resize", {.inputs = {x, i32({1, 2})}, .bools = {false, true}}),
                      pixelRow({3, 6})));
}

TEST(image_resize, HasTheKernelOfEachMethod) {
  // Halving without antialias reads an impulse at the distances 2.5, 0.5 and 1.5.
  const NDArray impulse = f32.zeros({1, 24, 1});
  impulse.p(11, 1);
  const auto response = [&](LongType method) {
    const NDArray y = run("image_resize", {.inputs = {impulse, i32({1, 12})}, .ints = {method}});
    return views::slice(y, 1, 4, 3).dup();
  };
  EXPECT_TRUE(isClose(response(2), pixelRow({0, 0.5625, -0.0625})));
  EXPECT_TRUE(isClose(response(3), pixelRow({0, 0.5, 0})));
  EXPECT_TRUE(isClose(response(4), pixelRow({0, 0.5, 0})));
  EXPECT_TRUE(isClose(response(5), pixelRow({0.024457, 0.611413, -0.135870}), 1e-5));
  EXPECT_TRUE(isClose(response(6), pixelRow({0.081159, 0.626986, -0.182386}), 1e-5));
  EXPECT_TRUE(isClose(response(7), pixelRow({0, 77 / 144.0, -5 / 144.0})));
}

TEST(image_resize, RoundsToTheNearestPixelByMode) {
  const auto picked = [](LongType rounding) {
    return run("image_resize",
               {.inputs = {pixelRow({0, 1}), i32({1, 8})}, .ints = {1, 0, rounding}});
  };
  EXPECT_TRUE(isEqual(picked(0), pixelRow({0, 0, 0, 0, 1, 1, 1, 1})));
  EXPECT_TRUE(isEqual(picked(1), pixelRow({0, 0, 0, 1, 1, 1, 1, 1})));
  EXPECT_TRUE(isEqual(picked(2), pixelRow({0, 0, 1, 1, 1, 1, 1, 1})));
  EXPECT_TRUE(isEqual(picked(3), pixelRow({0, 1, 1, 1, 1, 1, 1, 1})));
}

TEST(image_resize, ResamplesToTheWidthThatKeepsTheRatio) {
  const NDArray x = f32.counting({2, 3, 2});
  EXPECT_TRUE(isEqual(run("image_resize", {.inputs = {x, i32({3, 1})}, .bools = {true}}),
                      run("image_resize", {.inputs = {x, i32({3, 5})}})));
}

TEST(image_resize, RefusesModesThatTheMethodLacks) {
  const Arrays inputs = {pixelRow({1, 2}), i32({2, 2})};
  EXPECT_TRUE(refuses("image_resize", {.inputs = inputs, .ints = {8}}, "method"));
  EXPECT_TRUE(refuses("image_resize", {.inputs = inputs, .ints = {0, 0}}, "coordinate_mode"));
  EXPECT_TRUE(refuses("image_resize", {.inputs = inputs, .ints = {2, 3}}, "coordinate_mode"));
  EXPECT_TRUE(refuses("image_resize", {.inputs = inputs, .ints = {1, 1, 4}}, "nearest_mode"));
}

}  // namespace
}  // namespace sd::test
