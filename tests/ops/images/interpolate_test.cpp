#include "harness/op_test.h"

namespace sd::test {
namespace {

constexpr LongType kNearestMode = 0, kLinearMode = 1, kCubicMode = 2;
constexpr LongType kAlignedCorners = 3, kAsymmetric = 4, kCropped = 6;

SAMPLES(interpolate) {
  s.add({.inputs = {s.data({s.n, 3, 4}), f32({1, 2, 0.75})}});
  if (!isFloat(s.type)) return;

  const NDArray none = f32.zeros({0});
  s.add({.inputs = {s.data({s.n, 2, 5}), f32({2.5})}, .ints = {kLinearMode, 0, 0, 0, -1}});
  s.add({.inputs = {s.data({3, 7, 2, s.n}), none, i64({4, 3, 5, s.n})},
         .ints = {kCubicMode},
         .bools = {true, true}});
  s.add({.inputs = {s.data({s.n, 4, 5}), none, i64({3, 4}), f32({0.25, -0.5, 0.75, 1})},
         .floats = {-0.75, 3},
         .ints = {kLinearMode, kCropped, 0, 0, 1, 2}});
}

TEST(interpolate, PlacesOutputsByTheChosenCoordinates) {
  const auto doubled = [](LongType coordinates) {
    return run("interpolate",
               {.inputs = {f32({0, 12}), f32({2})}, .ints = {kLinearMode, coordinates}});
  };
  EXPECT_TRUE(isClose(doubled(0), f32({0, 3, 9, 12})));
  EXPECT_TRUE(isClose(doubled(kAlignedCorners), f32({0, 4, 8, 12})));
  EXPECT_TRUE(isClose(doubled(kAsymmetric), f32({0, 6, 12, 12})));
}

TEST(interpolate, ResizesAxesThatAreNotNeighbours) {
  const Call call = {.inputs = {i32.counting({2, 2, 2}), f32({0.5, 1, 1.5})},
                     .ints = {kNearestMode, kAsymmetric, 2}};
  EXPECT_TRUE(isEqual(run("interpolate", call), i32({1, 2, 3}, {0, 0, 1, 2, 2, 3})));
}

TEST(interpolate, WidensTheFilterToAntialias) {
  Call call = {.inputs = {f32({0, 0, 8, 0}), f32({0.5})}, .ints = {kLinearMode}};
  EXPECT_TRUE(isClose(run("interpolate", call), f32({0, 4})));

  call.bools = {true};
  EXPECT_TRUE(isClose(run("interpolate", call), f32({1, 3})));
}

TEST(interpolate, FillsACropBeyondTheArray) {
  const Call call = {.inputs = {f32({2, 4, 6}), f32.zeros({0}), i64({4}), f32({0.25, 1.75})},
                     .floats = {-0.75, -1},
                     .ints = {kLinearMode, kCropped}};
  EXPECT_TRUE(isClose(run("interpolate", call), f32({3, 5, -1, -1})));
}

TEST(interpolate, RoundsIntegersIntoTheirRange) {
  const Call call = {.inputs = {u8({0, 255}), f32({2})}, .ints = {kCubicMode}};
  EXPECT_TRUE(isEqual(run("interpolate", call), u8({0, 58, 197, 255})));
}

TEST(interpolate, ReadsAScaleAsItWasWritten) {
  EXPECT_EQ(run("interpolate", {.inputs = {f32.zeros({10}), f32({0.7})}}).lengthOf(), 7);
}

TEST(interpolate, NamesWhatDoesNotFit) {
  const NDArray x = f32.zeros({2, 3});
  EXPECT_TRUE(refuses("interpolate", {.inputs = {x, f32({2})}}, "scales must have shape [2]"));
  EXPECT_TRUE(refuses("interpolate", {.inputs = {x, f32({1, kNan})}}, "positive"));
  EXPECT_TRUE(refuses("interpolate", {.inputs = {x, f32({1, 1}), i64({2, 3})}}, "not both"));
  EXPECT_TRUE(
      refuses("interpolate", {.inputs = {x, f32({1, 1})}, .ints = {0, 0, 0, 0, 1, -1}}, "repeat"));
}

}  // namespace
}  // namespace sd::test
