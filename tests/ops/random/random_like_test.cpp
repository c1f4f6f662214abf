#include "harness/statistics.h"

namespace sd::test {
namespace {

void samplesLike(Sampler& s) {
  if (!isFloat(s.type)) return;

  s.add({.inputs = {s.data({3, s.n})}});
  s.add({.inputs = {s.mask({s.n})}, .floats = {-1, 2}, .ints = {7}, .dtypes = {FLOAT32}});
}

SAMPLES_FROM(random_uniform_like, samplesLike);
SAMPLES_FROM(random_normal_like, samplesLike);

TEST(random_uniform_like, IsUniform) {
  const Call call = {.inputs = {f64.zeros({kSampleCount})}, .floats = {-1, 3}};
  EXPECT_TRUE(
      followsDistribution(run("random_uniform_like", call), [](double x) { return (x + 1) / 4; }));
}

TEST(random_uniform_like, NeedsAFloatDtype) {
  EXPECT_TRUE(refuses("random_uniform_like", {.inputs = {i32({1})}}, "float"));
}

TEST(random_normal_like, IsNormal) {
  const Call call = {.inputs = {f32.zeros({kSampleCount})}, .floats = {1, 2}};
  EXPECT_TRUE(followsDistribution(run("random_normal_like", call),
                                  [](double x) { return standardNormalCdf((x - 1) / 2); }));
}

TEST(random_normal_like, RepeatsOnlyUnderASeed) {
  EXPECT_TRUE(differsWhenRunAgain("random_normal_like", {.inputs = {f32.zeros({9})}}));
  EXPECT_FALSE(
      differsWhenRunAgain("random_normal_like", {.inputs = {f32.zeros({9})}, .ints = {3}}));
}

}  // namespace
}  // namespace sd::test
