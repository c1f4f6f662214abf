#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(draw_bounding_boxes) {
  const NDArray boxes =
      f32({2, 2, 4}, {0, 0, 1, 1, 0.3, 0.2, 0.8, 0.7, -1, 0.5, 0.6, 2, 1, 1, 0, 0});
  s.add({.inputs = {s.data({2, 6, s.n, 3}), boxes}});
  s.add({.inputs = {s.data({2, 4, 5, s.n}), boxes, s.data({2, s.n + 1})}});
}

TEST(draw_bounding_boxes, DrawsInTurnAndClips) {
  const NDArray boxes = f32({1, 3, 4}, {0, 0, 0.7, 0.7, 0.4, 0.4, 9, 1, 1, 0, 0, 1});
  const Call call = {.inputs = {f32.zeros({1, 4, 4, 1}), boxes, f32({2, 1}, {5, 7})}};
  EXPECT_TRUE(isEqual(run("draw_bounding_boxes", call),
                      f32({1, 4, 4, 1}, {5, 5, 5, 0, 5, 7, 7, 7, 5, 7, 5, 7, 0, 7, 0, 7})));
}

TEST(draw_bounding_boxes, HasDefaultColoursForUpToFourChannels) {
  const auto call = [](LongType channels) -> Call {
    return {.inputs = {f32.filled({1, 1, 1, channels}, 9), f32.zeros({1, 2, 4})}};
  };
  EXPECT_TRUE(isEqual(run("draw_bounding_boxes", call(1)), f32({1, 1, 1, 1}, {1})));
  EXPECT_TRUE(isEqual(run("draw_bounding_boxes", call(4)), f32({1, 1, 1, 4}, {0, 0, 1, 1})));
  EXPECT_TRUE(refuses("draw_bounding_boxes", call(5), "colors are needed"));

  Call coloured = call(5);
  coloured.inputs.push_back(f32.counting({1, 5}));
  EXPECT_TRUE(isEqual(run("draw_bounding_boxes", coloured), f32.counting({1, 1, 1, 5})));
}

void suppressionSamples(Sampler& s) {
  s.add({.inputs = {s.data({s.n, 4}, 0, 9), s.data({s.n})}, .floats = {0.25, -1}, .ints = {20}})
      .without(Expectation::SameValuesInEveryType, "rounding decides close overlaps");
}

/// The second box overlaps the first by exactly a half, the third is the first flipped, and the
/// last has no area.
Call fiveBoxes(std::vector<double> thresholds, LongType limit = 9) {
  return {.inputs = {f32({5, 4}, {0, 0, 2, 2, 0, 0, 2, 1, 2, 2, 0, 0, 5, 5, 6, 6, 7, 7, 7, 7}),
                     f32({0.75, 0.5, 0.75, 1, 0.25})},
          .floats = std::move(thresholds),
          .ints = {limit}};
}

SAMPLES_FROM(non_max_suppression, suppressionSamples);

TEST(non_max_suppression, KeepsWhatEqualsAThreshold) {
  EXPECT_TRUE(isEqual(run("non_max_suppression", fiveBoxes({0.5, 0.25})), i32({3, 0, 1, 4})));
  EXPECT_TRUE(isEqual(run("non_max_suppression", fiveBoxes({}, 2)), i32({3, 0})));
  EXPECT_TRUE(isEqual(run("non_max_suppression", fiveBoxes({0.5, 2})), i32.zeros({0})));
}

TEST(non_max_suppression, PrefersInputsToArguments) {
  Call call = fiveBoxes({1, 9}, 1);
  call.inputs.insert(call.inputs.end(), {i32.scalar(5), f32.scalar(0.25), f32.scalar(0.5)});
  EXPECT_TRUE(isEqual(run("non_max_suppression", call), i32({3, 0})));
}

TEST(non_max_suppression, RefusesBadArguments) {
  EXPECT_TRUE(refuses("non_max_suppression", fiveBoxes({1.5}), "[0, 1]"));
  EXPECT_TRUE(refuses("non_max_suppression", fiveBoxes({}, -1), "negative"));
  EXPECT_TRUE(refuses("non_max_suppression", {.inputs = fiveBoxes({}).inputs}, "is needed"));
  EXPECT_TRUE(refuses("non_max_suppression", {.inputs = {f32.zeros({2, 4}), f32({1})}, .ints = {1}},
                      "shape [2]"));
}

SAMPLES_FROM(non_max_suppression_v3, suppressionSamples);

TEST(non_max_suppression_v3, DropsWhatEqualsAThreshold) {
  EXPECT_TRUE(isEqual(run("non_max_suppression_v3", fiveBoxes({0.5, 0.25})), i32({3, 0})));
}

TEST(non_max_suppression_v3, SelectsABoxWithoutAreaOnce) {
  EXPECT_TRUE(isEqual(run("non_max_suppression_v3", fiveBoxes({})), i32({3, 0, 4})));
}

SAMPLES(non_max_suppression_overlaps) {
  s.add({.inputs = {s.data({s.n, s.n}, 0, 0.6), s.data({s.n}), i32.scalar(5)}});
}

TEST(non_max_suppression_overlaps, ReadsTheRowOfTheCandidate) {
  const Call call = {.inputs = {f32({3, 3}, {0, 0, 0.25, 0, 0, 0, 0, 1, 0}), f64({-2, -3, -1})},
                     .floats = {0.25},
                     .ints = {9}};
  EXPECT_TRUE(isEqual(run("non_max_suppression_overlaps", call), i32({2, 1})));
}

}  // namespace
}  // namespace sd::test
