#include "harness/op_test.h"
#include "harness/settings.h"

namespace sd::test {
namespace {

void rowUpdates(Sampler& s) {
  s.add({.inputs = {s.data({5, 19}), s.indices({s.n}, 5), s.data({s.n, 19})}});
  s.add({.inputs = {s.data({s.n + 1}), s.indices({s.n + 1}, s.n + 1), s.data({s.n + 1})}});
  s.add({.inputs = {s.data({2, s.n}), i32({1, 0, 1}), s.data({3, s.n})}});
}

/// Few updates to any one index, and none near 0.
void rowFactors(Sampler& s) {
  s.add({.inputs = {s.data({s.n + 1, 19}), s.indices({s.n}, s.n + 1), s.data({s.n, 19}, 0.7, 2)}});
  s.add({.inputs = {s.data({2, s.n}), i32({1, 0, 1}), s.data({3, s.n}, 0.7, 2)}});
}

SAMPLES_FROM(scatter_add, rowUpdates);
SAMPLES_FROM(scatter_sub, rowUpdates);
SAMPLES_FROM(scatter_max, rowUpdates);
SAMPLES_FROM(scatter_min, rowUpdates);
SAMPLES_FROM(scatter_upd, rowUpdates);
SAMPLES_FROM(scatter_mul, rowFactors);
SAMPLES_FROM(scatter_div, rowFactors);

NDArray withRepeatedIndex(const char* op) {
  return run(op, {.inputs = {f32({12, 5, 7}), i32({0, 2, 0}), f32({3, 14, 2})}});
}

TEST(scatter_add, AccumulatesAtARepeatedIndex) {
  EXPECT_TRUE(isEqual(withRepeatedIndex("scatter_add"), f32({17, 5, 21})));
}

TEST(scatter_add, AddsInTheOrderOfTheIndicesOnAnyThreads) {
  // Only from left to right is each 1 lost against 2^24.
  const NDArray updates = f32.filled({100000}, 1);
  updates.p(0, 0x1p24);
  const ScopedThreadCount threads(3);
  EXPECT_TRUE(
      isEqual(run("scatter_add", {.inputs = {f32.zeros({4}), i32.zeros({100000}), updates}}),
              f32({0x1p24, 0, 0, 0})));
}

TEST(scatter_add, ConvertsUpdatesOfAnotherDtype) {
  const Call call = {.inputs = {i32({1, 1}), i32({1, 1}), f64({2.5, 2.5})}};
  EXPECT_TRUE(isEqual(run("scatter_add", call), i32({1, 5})));
}

TEST(scatter_add, TakesARowOfIndicesAsAVector) {
  const Call call = {.inputs = {f32.zeros({2, 2}), i32({1, 2}, {1, 0}), f32.counting({2, 2})}};
  EXPECT_TRUE(isEqual(run("scatter_add", call), f32({2, 2}, {2, 3, 0, 1})));
}

TEST(scatter_add, UpdatesAFewRowsOfALargeHalfPrecisionTable) {
  const Call call = {
      .inputs = {f16.filled({4000, 2}, 2048), i32({3999, 7, 3999}), f16.filled({3, 2}, 1)}};
  const NDArray expected = f16.filled({4000, 2}, 2048);
  views::pick(expected, 0, 3999).assign(2050);
  EXPECT_TRUE(isEqual(run("scatter_add", call), expected));
}

TEST(scatter_add, RefusesBeforeItWrites) {
  const NDArray y = f32({9, 9});
  Arrays outputs;
  outputs.push_back(y.view());
  EXPECT_THROW(
      runInto("scatter_add", {.inputs = {f32({1, 2}), i32({0, -1}), f32({1, 1})}}, outputs), Error);
  EXPECT_THROW(runInto("scatter_add", {.inputs = {f32({1, 2}), i32({0, 2}), f32({1, 1})}}, outputs),
               Error);
  EXPECT_TRUE(isEqual(y, f32({9, 9})));
  EXPECT_TRUE(refuses("scatter_add", {.inputs = {f32.zeros({3, 2}), i32({0}), f32.zeros({1, 1})}},
                      "updates must have shape [1, 2], got [1, 1]"));
}

TEST(scatter_sub, SubtractsEachUpdate) {
  EXPECT_TRUE(isEqual(withRepeatedIndex("scatter_sub"), f32({7, 5, -7})));
}

TEST(scatter_mul, MultipliesByEachUpdate) {
  EXPECT_TRUE(isEqual(withRepeatedIndex("scatter_mul"), f32({72, 5, 98})));
}

TEST(scatter_div, DividesByEachUpdate) {
  EXPECT_TRUE(isEqual(withRepeatedIndex("scatter_div"), f32({2, 5, 0.5})));
  EXPECT_TRUE(isEqual(run("scatter_div", {.inputs = {i32({-7}), i32({0}), i32({2})}}), i32({-3})));
}

TEST(scatter_div, RefusesAnIntegerDivisionThatFailsAndKeepsTheTarget) {
  const Call call = {.inputs = {i32({8, 8}), i32({0, 1}), i32({2, 0})}};
  Arrays outputs;
  outputs.push_back(call.inputs[0].view());
  EXPECT_THROW(runInto("scatter_div", call, outputs), Error);
  EXPECT_TRUE(isEqual(outputs[0], i32({8, 8})));
  EXPECT_TRUE(
      refuses("scatter_div", {.inputs = {i32({-(1LL << 31)}), i32({0}), i32({-1})}}, "overflows"));
  EXPECT_TRUE(refuses("scatter_div", {.inputs = {i8({-128}), i32({0}), i8({-1})}}, "overflows"));
}

TEST(scatter_max, KeepsTheLargestAndAnyNan) {
  EXPECT_TRUE(isEqual(withRepeatedIndex("scatter_max"), f32({12, 5, 14})));
  const Call call = {.inputs = {f32({kNan, 1}), i32({0, 1, 1}), f32({5, kNan, 5})}};
  EXPECT_TRUE(isEqual(run("scatter_max", call), f32({kNan, kNan})));
}

TEST(scatter_min, KeepsTheSmallest) {
  EXPECT_TRUE(isEqual(withRepeatedIndex("scatter_min"), f32({2, 5, 7})));
}

TEST(scatter_upd, KeepsTheLastUpdate) {
  EXPECT_TRUE(isEqual(withRepeatedIndex("scatter_upd"), f32({2, 5, 14})));
}

void coordinateUpdates(Sampler& s) {
  s.add({.inputs = {s.data({3, 3, 5}), s.indices({s.n, 2}, 3), s.data({s.n, 5})}});
  s.add({.inputs = {s.data({3, 4}), s.indices({2, s.n, 2}, 3, INT32), s.data({2, s.n})}});
  s.add({.inputs = {s.data({s.n, 2}), i32.zeros({2, 0}), s.data({2, s.n, 2})}});
}

SAMPLES_FROM(scatter_nd_add, coordinateUpdates);
SAMPLES_FROM(scatter_nd_sub, coordinateUpdates);
SAMPLES_FROM(scatter_nd_update, coordinateUpdates);

NDArray withRepeatedCoordinates(const char* op) {
  return run(
      op, {.inputs = {f32.counting({2, 2}), i32({3, 2}, {1, 0, 0, 1, 1, 0}), f32({10, 20, 30})}});
}

TEST(scatter_nd_add, AddsAtCoordinates) {
  EXPECT_TRUE(isEqual(withRepeatedCoordinates("scatter_nd_add"), f32({2, 2}, {0, 21, 42, 3})));
}

TEST(scatter_nd_add, UpdatesAllOfXWithoutCoordinates) {
  const Call call = {.inputs = {f32.zeros({1, 2}), i32.zeros({2, 0}), f32.counting({2, 1, 2})}};
  EXPECT_TRUE(isEqual(run("scatter_nd_add", call), f32({1, 2}, {2, 4})));
}

TEST(scatter_nd_sub, SubtractsAtCoordinates) {
  EXPECT_TRUE(isEqual(withRepeatedCoordinates("scatter_nd_sub"), f32({2, 2}, {0, -19, -38, 3})));
}

TEST(scatter_nd_update, KeepsTheLastUpdate) {
  EXPECT_TRUE(isEqual(withRepeatedCoordinates("scatter_nd_update"), f32({2, 2}, {0, 20, 30, 3})));
}

SAMPLES(scatter_nd) {
  s.add({.inputs = {s.indices({s.n, 2}, 3), s.data({s.n, 5}), i32({3, 4, 5})}});
}

TEST(scatter_nd, SumsIntoZeros) {
  Call call = {.inputs = {i32({3, 1}, {2, 0, 2}), f32({1, 2, 3}), i32({4})}};
  EXPECT_TRUE(isEqual(run("scatter_nd", call), f32({2, 0, 4, 0})));

  call.inputs[2] = i32({2});
  EXPECT_TRUE(refuses("scatter_nd", call, "index 2"));
}

SAMPLES(scatter_update) {
  s.add({.inputs = {s.data({3, s.n}), s.data({2, s.n})},
         .ints = {0, 1, 1, 2, 2, 2},
         .sparesInputs = true});
  s.add({.inputs = {s.data({s.n, 3}), s.data({s.n, 3})},
         .ints = {6, 1, 0, 2, 2, 0},
         .sparesInputs = true});
}

TEST(scatter_update, WritesTheResultToBothXAndTheOutput) {
  const Call call = {.inputs = {i32.zeros({2, 2}), i32.counting({2, 2}, 1)},
                     .ints = {6, 1, 0, 2, 1, 0}};
  EXPECT_TRUE(isEqual(run("scatter_update", call), i32({2, 2}, {2, 1, 4, 3})));
  EXPECT_TRUE(isEqual(call.inputs[0], i32({2, 2}, {2, 1, 4, 3})));
}

TEST(scatter_update, HasSevenWaysToCombine) {
  const std::vector<double> expected = {10, 6, 16, 4, -6, 0.25, 2};
  for (LongType code = 0; code < 7; ++code) {
    const Call call = {.inputs = {f32({1, 8}), f32({2, 0})}, .ints = {code, 0, 1, 1}};
    EXPECT_TRUE(isEqual(run("scatter_update", call), f32({1, expected[code]})));
  }
}

TEST(scatter_update, RefusesArgumentsThatDoNotFit) {
  const Arrays inputs = {f32.zeros({2, 2}), f32.zeros({1, 2})};
  EXPECT_TRUE(refuses("scatter_update", {.inputs = inputs, .ints = {7, 0, 0}}, "op must be"));
  EXPECT_TRUE(refuses("scatter_update", {.inputs = inputs, .ints = {0, 2, 1}}, "num_axes is 2"));
  EXPECT_TRUE(refuses("scatter_update", {.inputs = inputs, .ints = {0, 1, 1, 1, 2}}, "index 2"));
  EXPECT_TRUE(refuses("scatter_update", {.inputs = inputs, .ints = {0, 1, 1, 2, 0, 1}}, "fewer"));
}

}  // namespace
}  // namespace sd::test
