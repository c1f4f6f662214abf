#include "ops/elementwise/sampling.h"

namespace sd::test {
namespace {

SAMPLES_FROM(Floor, anyValues);
SAMPLES_FROM(ceil, anyValues);
SAMPLES_FROM(trunc, anyValues);
SAMPLES_FROM(rint, anyValues);
SAMPLES_FROM(round, anyValues);
SAMPLES_FROM(round_away, anyValues);
SAMPLES_FROM(step, anyValues);

void addCoarse(Sampler& s, Call call) {
  s.add(std::move(call)).without(Expectation::GradientMatchesDifferences, "the steps are flat");
}

/// With levels much closer than the step of a finite difference, which then sees the trend.
void addFine(Sampler& s, const NDArray& x, DimSpan boundDims) {
  if (s.type != DOUBLE) return;

  s.add({.inputs = {x, f64.filled(boundDims, -1e-4), f64.filled(boundDims, 1e-4)}, .ints = {16}})
      .loosenedBy(1e3);
}

SAMPLES(fake_quant_with_min_max_vars) {
  addCoarse(s, {.inputs = {s.data({3, s.n})}, .floats = {-1, 2.75}, .ints = {4}});
  addCoarse(s, {.inputs = {s.data({s.n}), s.data({}, -2, -1), s.data({}, 1, 2)}});
  addFine(s, s.data({s.n}, -2e-4, 2e-4), {});
}

SAMPLES(fake_quant_with_min_max_vars_per_channel) {
  addCoarse(s, {.inputs = {s.data({s.n, 3}), s.data({3}, -2, -1), s.data({3}, 1, 2)},
                .ints = {3},
                .bools = {true}});
  addFine(s, s.data({s.n, 3}, -2e-4, 2e-4), {3});
}

TEST(Floor, RoundsDown) {
  EXPECT_TRUE(gives("Floor", {f32({-1.5, -0.5, 0.75, 2.5})}, f32({-2, -1, 0, 2})));
  EXPECT_TRUE(gives("Floor", {i64({9007199254740993})}, i64({9007199254740993})));
}

TEST(ceil, RoundsUp) {
  EXPECT_TRUE(gives("ceil", {f32({-1.5, -0.5, 0.75, 2.5})}, f32({-1, 0, 1, 3})));
}

TEST(trunc, RoundsTowardZero) {
  EXPECT_TRUE(gives("trunc", {f32({-1.5, -0.5, 0.75, 2.5})}, f32({-1, 0, 0, 2})));
}

TEST(rint, RoundsHalvesToEven) {
  EXPECT_TRUE(gives("rint", {f32({-1.5, -0.5, 0.75, 2.5})}, f32({-2, 0, 1, 2})));
}

TEST(round, RoundsHalvesToEven) {
  EXPECT_TRUE(gives("round", {f32({-1.5, -0.5, 0.75, 2.5})}, f32({-2, 0, 1, 2})));
}

TEST(round_away, RoundsHalvesAwayFromZero) {
  EXPECT_TRUE(gives("round_away", {f32({-1.5, -0.5, 0.75, 2.5})}, f32({-2, -1, 1, 3})));
}

TEST(step, IsOneAboveTheCutoff) {
  EXPECT_TRUE(isEqual(run("step", {.inputs = {f32({-1.5, -0.5, 0.75, 2.5})}, .floats = {0.75}}),
                      f32({0, 0, 0, 1})));
}

TEST(fake_quant_with_min_max_vars, MovesTheGridOntoZero) {
  EXPECT_TRUE(isEqual(
      run("fake_quant_with_min_max_vars",
          {.inputs = {f32({-9, -0.4, 0.6, 9, kNan})}, .floats = {-0.75, 2.25}, .ints = {2}}),
      f32({-1, 0, 1, 2, kNan})));
}

TEST(fake_quant_with_min_max_vars, NeedsOrderedBoundsOrTwoZeros) {
  EXPECT_TRUE(
      isEqual(run("fake_quant_with_min_max_vars", {.inputs = {f32({1, -1})}, .floats = {0, 0}}),
              f32({0, 0})));
  EXPECT_TRUE(refuses("fake_quant_with_min_max_vars", {.inputs = {f32({1})}, .floats = {1, 1}},
                      "min must be less than max"));
  EXPECT_TRUE(refuses("fake_quant_with_min_max_vars",
                      {.inputs = {f32({1})}, .floats = {0, 1}, .ints = {17}}, "num_bits"));
}

TEST(fake_quant_with_min_max_vars_per_channel, UsesTheBoundsOfEachChannel) {
  EXPECT_TRUE(isEqual(
      run("fake_quant_with_min_max_vars_per_channel",
          {.inputs = {f32({2, 2}, {1.2, 1.2, 9, 9}), f32({0, 0}), f32({3, 6})}, .ints = {2}}),
      f32({2, 2}, {1, 2, 3, 6})));
  EXPECT_TRUE(refuses("fake_quant_with_min_max_vars_per_channel",
                      {.inputs = {f32({1, 2}), f32({0}), f32({1})}}, "shape [2]"));
}

}  // namespace
}  // namespace sd::test
