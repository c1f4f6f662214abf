#include "harness/op_test.h"
#include "harness/scaling.h"
#include "harness/settings.h"

namespace sd::test {
namespace {

SAMPLES(standardize) {
  s.add({.inputs = {s.data({7, s.n})}, .ints = {0}});
  s.add({.inputs = {s.data({4, 3, s.n}), i32({0, -1})}});
}

TEST(standardize, UsesThePopulationsDeviationAtAnyScale) {
  const NDArray x = f32({4, 2}, {1, 5, 1e6, 1e6 + 1, -1e30, 1e30, 0, 1e-30});
  EXPECT_TRUE(isClose(run("standardize", {.inputs = {x}, .ints = {1}}),
                      f32({4, 2}, {-1, 1, -1, 1, -1, 1, -1, 1})));
}

TEST(standardize, GivesZerosForConstantSlicesAndNan) {
  const NDArray x = f32({2, 3}, {0.1, 0.1, 0.1, 1, kNan, 2});
  EXPECT_TRUE(isEqual(run("standardize", {.inputs = {x}, .ints = {1}}), f32.zeros({2, 3})));
  EXPECT_TRUE(isEqual(run("standardize_bp", {.inputs = {x, f32.counting({2, 3})}, .ints = {1}}),
                      f32.zeros({2, 3})));
}

TEST(standardize, StaysAccurateWhenTheFirstElementIsAnOutlier) {
  const NDArray x = Sampler(0, FLOAT32).data({50000});
  x.p(0, 1000);
  const NDArray exact = run("standardize", {.inputs = {x.cast(DOUBLE)}, .ints = {0}});
  forEachVectorTarget([&] {
    EXPECT_TRUE(isClose(run("standardize", {.inputs = {x}, .ints = {0}}), exact.cast(FLOAT32)));
  });
}

TEST(standardize, WorksAtTheEndsOfTheRange) {
  const NDArray x = f64({2, 3}, {-7, 7, 6, 1, 2, 4});
  expectAtAnyScale("standardize", {.inputs = {x}, .ints = {1}}, {.degrees = {0}});
  expectAtAnyScale("standardize_bp", {.inputs = {x, f64({2, 3}, {1, 5, 2, 7, 0, 3})}, .ints = {1}},
                   {.degrees = {-1}});
}

TEST(standardize, NeedsAnAxis) {
  EXPECT_TRUE(refuses("standardize", {.inputs = {f32({1, 2})}}, "axis"));
}

SAMPLES(layer_norm) {
  s.add({.inputs = {s.data({s.n, 19}), s.data({19}), s.data({19})}, .ints = {1}});
  s.add({.inputs = {s.data({2, 7, s.n}), s.data({7}), s.data({7})}, .ints = {1, 2}});
  s.add({.inputs = {s.data({7, s.n}), s.data({s.n})}, .ints = {0}, .bools = {false}});
  s.add({.inputs = {s.data({2, s.n, 5}), s.data({5})}, .floats = {0.25}, .ints = {-1}});
}

TEST(layer_norm, LaysTheGainAlongTheChannelsWhateverTheAxes) {
  Call call = {.inputs = {f32({2, 2}, {0, 4, 6, 2}), f32({2, 3}), f32({10, 20})}, .ints = {1}};
  EXPECT_TRUE(isClose(run("layer_norm", call), f32({2, 2}, {8, 23, 12, 17})));

  call.inputs[0] = f32({2, 2}, {0, 1, 6, 2});
  call.ints = {0};
  EXPECT_TRUE(isClose(run("layer_norm", call), f32({2, 2}, {8, 17, 12, 23})));
}

TEST(layer_norm, ScalesTheLastAxisIfThatIsWhatItNames) {
  Call call = {.inputs = {f32({1, 2, 2}, {0, 4, 6, 2}), f32({2, 3})}, .ints = {-1}};
  EXPECT_TRUE(isClose(run("layer_norm", call), f32({1, 2, 2}, {-2, 3, 2, -3})));

  call.bools = {true};
  EXPECT_TRUE(isClose(run("layer_norm", call), f32({1, 2, 2}, {-2, 2, 3, -3})));

  const Call onlyAxisOneFits = {.inputs = {f32({1, 1, 2}, {0, 4}), f32({2})}, .ints = {-1}};
  EXPECT_TRUE(isClose(run("layer_norm", onlyAxisOneFits), f32({1, 1, 2}, {-2, 2})));
}

TEST(layer_norm, AddsEpsilonToTheVariance) {
  Call call = {{f32({3, 2}, {-3, 3, 7, 7, -3e38, 3e38}), f32({5, 10})}, {16}, {1}};
  EXPECT_TRUE(isClose(run("layer_norm", call), f32({3, 2}, {-3, 6, 0, 0, -5, 10})));

  call.floats = {-1};
  EXPECT_TRUE(refuses("layer_norm", call, "epsilon"));
}

TEST(layer_norm, PassesNanOnButGivesTheBiasForAConstantSlice) {
  for (const double epsilon : {0.0, 1e-5}) {
    Call call = {{f32({3, 2}, {1, kNan, 1, kInf, 3, 3}), f32({1, 1}), f32({5, 6})}, {epsilon}, {1}};
    EXPECT_TRUE(isEqual(run("layer_norm", call), f32({3, 2}, {kNan, kNan, kNan, kNan, 5, 6})));

    call.inputs.push_back(f32.filled({3, 2}, 1));
    EXPECT_TRUE(isEqual(run("layer_norm_bp", call), f32({3, 2}, {kNan, kNan, kNan, kNan, 0, 0})));
  }
}

SAMPLES(lrn) {
  s.add({.inputs = {s.data({2, 1, 2, s.n})}, .floats = {1, 0.5, 0.75}, .ints = {2}});
  s.add({.inputs = {s.data({1, 1, 3, s.n})}, .floats = {2, 1, 1.25}, .ints = {1}});
  s.add({.inputs = {s.data({2, s.n, 2, 3})}, .floats = {2, 1, 0.5}, .ints = {9}});
}

TEST(lrn, SumsSquaresOverAClippedWindow) {
  const Call call = {.inputs = {f64({1, 1, 1, 4}, {1, 2, 3, 4})}, .floats = {1, 2, 1}, .ints = {1}};
  EXPECT_TRUE(
      isClose(run("lrn", call), f64({1, 1, 1, 4}, {1.0 / 11, 2.0 / 29, 3.0 / 59, 4.0 / 51})));
}

TEST(lrn, TakesAnyExponent) {
  for (const double beta : {0.0, 0.5, 0.75, 1.25}) {
    const Call call = {{f32({1, 1, 1, 2}, {4, 0})}, {1, 5, beta}, {0}};
    EXPECT_TRUE(isClose(run("lrn", call), f32({1, 1, 1, 2}, {4 * std::pow(81, -beta), 0})));
  }
}

TEST(lrn, RaisesANegativeSumToAWholePower) {
  const Call call = {.inputs = {f64({1, 1, 1, 1}, {2})}, .floats = {0, -1, 1}, .ints = {0}};
  EXPECT_TRUE(isClose(run("lrn", call), f64({1, 1, 1, 1}, {-0.5})));
}

TEST(lrn, WorksAtAnyScale) {
  // With no bias and a beta of 1/2, it divides by a norm. Many pixels lie across the vectors.
  for (const LongType pixels : {1, 20}) {
    const NDArray x = views::broadcast(f64({3, -7, 1, 5}), {1, 1, pixels, 4}).dup();
    const NDArray g = views::broadcast(f64({1, 2, -3, 1}), x.dims()).dup();
    expectAtAnyScale("lrn", {{x}, {0, 1, 0.5}, {1}}, {.degrees = {0}});
    expectAtAnyScale("lrn_bp", {{x, g}, {0, 1, 0.5}, {1}}, {.degrees = {-1}});
  }
}

}  // namespace
}  // namespace sd::test
