#include "harness/settings.h"
#include "harness/statistics.h"

namespace sd::test {
namespace {

SAMPLES(randomuniform) {
  s.add({.inputs = {i64({3, s.n})}, .floats = {-1, 2}});
  s.add({.inputs = {i32({s.n, 2})}, .floats = {0, 100}, .ints = {INT16, 7}});
  s.add({.inputs = {i32({s.n}), f64.scalar(1), f64.scalar(3)}, .ints = {DOUBLE}});
}

TEST(randomuniform, GivesTheStreamOfLibnd4j) {
  const NDArray expected = f32({7328699, 6205819, 3249352, 8293279});
  EXPECT_TRUE(
      isEqual(run("randomuniform", {.inputs = {i64({4})}, .floats = {0, 0x1p23}}), expected));
}

TEST(randomuniform, GivesEachDrawOnAnyTargetAndThreads) {
  const RandomGenerator generator(119, 5);
  const NDArray expected = f64.zeros({50001});
  for (LongType k = 0; k < expected.lengthOf(); ++k) expected.p(k, generator.uniform(k));

  const ScopedThreadCount threads(3);
  const Call call = {.inputs = {i64({50001})}, .floats = {0, 1}, .ints = {DOUBLE}};
  forEachVectorTarget([&] { EXPECT_TRUE(isEqual(run("randomuniform", call), expected)); });
}

TEST(randomuniform, AdvancesTheGeneratorByItsLength) {
  const Call call = {.inputs = {i64({4})}};
  Context block;
  load(block, call);
  execute("randomuniform", block);
  EXPECT_EQ(block.getRng().nodeState(), 0x0000A000CAADB4EE);
  EXPECT_TRUE(differsWhenRunAgain("randomuniform", {.inputs = {i64({4})}, .ints = {INT32}}));
}

TEST(randomuniform, RepeatsUnderASeed) {
  const Call call = {.inputs = {i64({4})}, .floats = {0, 1}, .ints = {FLOAT32, 9}};
  EXPECT_FALSE(differsWhenRunAgain("randomuniform", call));
  EXPECT_EQ(run("randomuniform", call).e<float>(3), RandomGenerator(9, 9 ^ 0xDEADBEEF).uniform(3));
}

TEST(randomuniform, IsUniformInEveryIntegerType) {
  for (const DataType type : {ALL_INTS}) {
    const double low = isUnsigned(type) ? 3 : -3;
    const Call call = {.inputs = {i64({kSampleCount})}, .floats = {low, low + 7}, .ints = {type}};
    const auto cdf = [&](double x) { return (x - low + 1) / 7; };
    EXPECT_TRUE(followsDistribution(run("randomuniform", call), cdf)) << nameOf(type);
  }
}

TEST(randomuniform, ReachesToTheLargestValueByDefault) {
  const NDArray y = run("randomuniform", {.inputs = {i64({1})}, .ints = {UINT64}});
  EXPECT_TRUE(isEqual(y, u64({std::uint64_t{7328699} << 41})));
}

TEST(randomuniform, RefusesBadArguments) {
  EXPECT_TRUE(refuses("randomuniform", {.inputs = {i64({2, -1})}}, "negative extent"));
  EXPECT_TRUE(refuses("randomuniform", {.inputs = {i64({2})}, .ints = {BOOL}}, "dtype must be"));
  EXPECT_TRUE(refuses("randomuniform", {.inputs = {i64({2}), i32.scalar(1)}}, "min_input"));
}

}  // namespace
}  // namespace sd::test
