#include "harness/statistics.h"

namespace sd::test {
namespace {

/// `kept` where the draws of `seed` lie below `probability`, and 0 elsewhere.
NDArray maskOf(DimSpan dims, LongType seed, double probability, double kept) {
  NDArray mask = f64.zeros(dims);
  for (LongType k = 0; k < mask.lengthOf(); ++k) {
    if (RandomGenerator(3019, seed).uniform(k) < probability) mask.p(k, kept);
  }
  return mask;
}

SAMPLES(dropout) {
  s.add({.inputs = {s.data({3, s.n})}, .floats = {0.5}, .ints = {7}});
  s.add({.inputs = {s.data({3, s.n, 2}), i32({s.n, 1})}, .floats = {0.75}, .ints = {7}});
  s.add({.inputs = {s.data({3, s.n})}, .floats = {0.5}});
}

TEST(dropout, ScalesWhatItKeeps) {
  const Call call = {.inputs = {f64.filled({9, 11}, 3)}, .floats = {0.25}, .ints = {113}};
  EXPECT_TRUE(isEqual(run("dropout", call), maskOf({9, 11}, 113, 0.25, 12)));
}

TEST(dropout, KeepsWithTheProbability) {
  const Call call = {.inputs = {f32.filled({kSampleCount}, 1)}, .floats = {0.8}, .ints = {1}};
  EXPECT_TRUE(followsDistribution(run("dropout", call), [](double x) { return x == 0 ? 0.2 : 1; }));
}

TEST(dropout, KeepsEverythingAtProbabilityOne) {
  const NDArray x = bf16.filled({5000}, 3);
  EXPECT_TRUE(isEqual(run("dropout", {.inputs = {x}, .floats = {1}, .ints = {1}}), x));
}

TEST(dropout, BroadcastsAMaskOfNoiseShape) {
  const Call call = {.inputs = {f64.filled({9, 4}, 1), i32({9, 1})}, .floats = {0.5}, .ints = {3}};
  EXPECT_TRUE(isEqual(run("dropout", call), views::broadcast(maskOf({9, 1}, 3, 0.5, 2), {9, 4})));
}

TEST(dropout, RefusesBadArguments) {
  EXPECT_TRUE(refuses("dropout", {.inputs = {f32({1})}, .floats = {0}, .ints = {1}}, "(0, 1]"));
  EXPECT_TRUE(refuses("dropout", {.inputs = {f32({1, 2}), i32({3})}, .floats = {0.5}, .ints = {1}},
                      "noise_shape"));
}

TEST(dropout_bp, PassesTheGradientOfAKeptZero) {
  const Call call = {
      .inputs = {f64.zeros({30}), f64.filled({30}, 1)}, .floats = {0.5}, .ints = {3}};
  EXPECT_TRUE(isEqual(run("dropout_bp", call), maskOf({30}, 3, 0.5, 2)));
}

SAMPLES(alpha_dropout_bp) {
  s.add({.inputs = {s.data({3, s.n}), s.data({3, s.n})}, .floats = {0.5, 2, 1, 3}, .ints = {7}});
}

TEST(alpha_dropout_bp, ScalesTheGradientOfWhatIsKept) {
  const Call call = {
      .inputs = {f64.counting({30}), f64.filled({30}, 2)}, .floats = {0.5, 3, 5, 7}, .ints = {4}};
  EXPECT_TRUE(isEqual(run("alpha_dropout_bp", call), maskOf({30}, 4, 0.5, 6)));
}

SAMPLES(dropout_with_mask) {
  s.add({.inputs = {s.data({3, s.n}), f32.scalar(0.25), boolean.scalar(1)}});
  s.add({.inputs = {s.data({s.n}), f32.scalar(0.5), boolean.scalar(0)}, .ints = {7}});
}

TEST(dropout_with_mask, ScalesWhatItsMaskKeeps) {
  const Arrays outputs =
      runAll("dropout_with_mask",
             {.inputs = {f32.filled({kSampleCount}, 1), f32.scalar(0.75), boolean.scalar(1)}});
  EXPECT_TRUE(followsDistribution(outputs[1], [](double x) { return x == 0 ? 0.75 : 1; }));
  EXPECT_TRUE(isEqual(outputs[0], run("multiply", {.inputs = {f32.scalar(4), outputs[1]}})));
}

TEST(dropout_with_mask, KeepsEverythingUnlessItTrains) {
  const Arrays outputs =
      runAll("dropout_with_mask", {.inputs = {f32({1, 2}), f32.scalar(0.99), boolean.scalar(0)}});
  EXPECT_TRUE(isEqual(outputs[0], f32({1, 2})));
  EXPECT_TRUE(isEqual(outputs[1], boolean({1, 1})));
}

TEST(dropout_with_mask, RefusesToDropEverything) {
  EXPECT_TRUE(refuses("dropout_with_mask", {.inputs = {f32({1}), f32.scalar(1), boolean.scalar(1)}},
                      "rate must be"));
}

}  // namespace
}  // namespace sd::test
