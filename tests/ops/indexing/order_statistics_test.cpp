#include <algorithm>
#include <numeric>

#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(top_k) {
  s.add({.inputs = {s.data({3, s.n + 2})}, .ints = {3}});
  s.add({.inputs = {s.data({s.n, 6}), i32.scalar(2)}, .ints = {0}, .bools = {false}});
}

TEST(top_k, KeepsRepeatsWithTheLowerIndexFirst) {
  const Arrays y = runAll("top_k", {.inputs = {f32({1, 5, 5})}, .ints = {2}});
  EXPECT_TRUE(isEqual(y.at(0), f32({5, 5})));
  EXPECT_TRUE(isEqual(y.at(1), i64({1, 2})));
}

TEST(top_k, ListsByPositionWhenNotSorted) {
  const Call call = {.inputs = {i64({3, -9, 8, 1})}, .ints = {3}, .bools = {false}};
  EXPECT_TRUE(isEqual(run("top_k", call), i64({3, 8, 1})));
}

TEST(top_k, UnderstandsTheIntegersOfTheJavaClass) {
  const Arrays inputs = {f32({3, 1, 8})};
  EXPECT_TRUE(isEqual(run("top_k", {.inputs = inputs, .ints = {1, 2}}), f32({8, 3})));
  EXPECT_TRUE(isEqual(run("top_k", {.inputs = inputs, .ints = {0, 2}}), f32({3, 8})));
  EXPECT_TRUE(isEqual(run("top_k", {.inputs = inputs, .ints = {2, 1}}), f32({8, 3})));
  EXPECT_TRUE(isEqual(run("top_k", {.inputs = inputs, .ints = {1, 0}}), f32({8})));
}

TEST(top_k, TakesNanForTheLargest) {
  const Call call = {.inputs = {f32({1, kInf, kNan, 2, kNan, kNan})}, .ints = {2}};
  EXPECT_TRUE(isEqual(runAll("top_k", call).at(1), i64({2, 4})));
}

TEST(top_k, AgreesWithAStableSortForSmallAndLargeK) {
  const NDArray x = Sampler(0, FLOAT32).indices({1000}, 300, FLOAT32);
  const std::vector<double> values = valuesOf(x);
  std::vector<double> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](double k) { return values[static_cast<std::size_t>(k)]; });

  for (const LongType k : {1, 10, 64, 65, 200, 700, 1000}) {
    EXPECT_EQ(valuesOf(runAll("top_k", {.inputs = {x}, .ints = {k}}).at(1)),
              std::vector(order.begin(), order.begin() + k));
  }
}

TEST(top_k, RefusesKOutsideTheRow) {
  EXPECT_TRUE(refuses("top_k", {.inputs = {f32({1, 2})}, .ints = {3}}, "k must be in [1, 2]"));
  EXPECT_TRUE(refuses("top_k", {.inputs = {f32({1, 2})}, .ints = {0}}, "k must be in [1, 2]"));
}

SAMPLES(in_top_k) {
  s.add({.inputs = {s.data({s.n, 7}), s.indices({s.n}, 8)}, .ints = {3}});
}

TEST(in_top_k, CountsEveryTiedMaximumButNoBadTarget) {
  const NDArray predictions = f32({4, 3}, {5, 5, 1, 5, 5, 1, 1, 2, 3, 1, kNan, 0});
  const Call call = {.inputs = {predictions, i32({1, 2, 3, 1})}, .ints = {1}};
  EXPECT_TRUE(isEqual(run("in_top_k", call), boolean({1, 0, 0, 0})));
  EXPECT_TRUE(refuses("in_top_k", {.inputs = call.inputs, .ints = {4}}, "k must be in [1, 3]"));
}

SAMPLES(nth_element) {
  s.add({.inputs = {s.data({3, s.n + 2}), i32.scalar(1)}});
  s.add({.inputs = {s.data({s.n, 6}), i64.scalar(4)}, .ints = {1}});
}

TEST(nth_element, CountsFromEitherEnd) {
  const Arrays inputs = {f32({2, 4}, {3, -1, -7, 9, 2, 2, 0, 8}), i32.scalar(1)};
  EXPECT_TRUE(isEqual(run("nth_element", {.inputs = inputs}), f32({-1, 2})));
  EXPECT_TRUE(isEqual(run("nth_element", {.inputs = inputs, .ints = {1}}), f32({3, 2})));
  EXPECT_TRUE(refuses("nth_element", {.inputs = {f32({1}), i32.scalar(1)}}, "n must be in [0, 1)"));
}

}  // namespace
}  // namespace sd::test
