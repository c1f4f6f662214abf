#include "harness/op_test.h"

namespace sd::test {
namespace {

/// The offsets of `count` rows with three entries each.
NDArray offsetsOfTriples(LongType count) {
  const NDArray all = i32.counting({3 * count + 1});
  return views::slice(all, 0, 0, count + 1, 3).dup();
}

SAMPLES(barnes_symmetrized) {
  s.add({.inputs = {offsetsOfTriples(s.n), s.indices({3 * s.n}, s.n, INT32), s.data({3 * s.n})},
         .ints = {s.n}});
}

TEST(barnes_symmetrized, AveragesMirroredEntriesAndHalvesLoneOnes) {
  // (0, 2) has a mirror, (0, 1) has none, and (1, 1) is its own.
  const Call call = {.inputs = {i32({0, 2, 3, 4}), i32({2, 1, 1, 0}), i32({10, -3, 7, 21})},
                     .ints = {3}};
  const Arrays y = runAll("barnes_symmetrized", call);
  EXPECT_TRUE(isEqual(y.at(0), i32({1, 4}, {0, 2, 4, 5})));
  EXPECT_TRUE(isEqual(y.at(1), i32({1, 5}, {2, 1, 0, 1, 0})));
  EXPECT_TRUE(isEqual(y.at(2), i32({1, 5}, {15, -1, -1, 7, 15})));
}

TEST(barnes_symmetrized, RefusesABrokenMatrix) {
  const auto refusesMatrix = [](const NDArray& rows, const NDArray& cols, std::string_view cause) {
    return refuses("barnes_symmetrized", {.inputs = {rows, cols, f32({1, 1})}, .ints = {2}}, cause);
  };
  EXPECT_TRUE(refusesMatrix(i32({0, 1}), i32({0, 1}), "n must be in [0, 2)"));
  EXPECT_TRUE(refusesMatrix(i32({0, 2, 1}), i32({0, 1}), "decrease"));
  EXPECT_TRUE(refusesMatrix(i32({0, 1, 3}), i32({0, 1, 1}), "2 values"));
  EXPECT_TRUE(refusesMatrix(i32({0, 1, 2}), i32({0, 2}), "cols must be in [0, 2), got 2"));
  EXPECT_TRUE(refusesMatrix(i32({0, 0, 0}), i32({0, 1}), "no entries"));
}

SAMPLES(barnes_edge_forces) {
  s.add({.inputs = {offsetsOfTriples(s.n), s.indices({3 * s.n}, s.n + 1), s.data({3 * s.n}),
                    s.data({s.n + 1, 2})},
         .ints = {s.n}});
}

TEST(barnes_edge_forces, SumsThePullsOnTheFirstPoints) {
  Call call = {.inputs = {i32({0, 2}), i32({1, 2}), f32({4, 12}), f32({3, 2}, {1, 1, 0, 1, 3, 0})},
               .ints = {1}};
  EXPECT_TRUE(isEqual(run("barnes_edge_forces", call), f32({3, 2}, {-2, 2, 0, 0, 0, 0})));

  call.inputs[1] = i32({1, 3});
  EXPECT_TRUE(refuses("barnes_edge_forces", call, "cols must be in [0, 3)"));
}

SAMPLES(barnes_gains) {
  s.add({.inputs = {s.data({2, s.n}), s.data({2, s.n}), s.data({2, s.n})}});
}

TEST(barnes_gains, GrowsWhereTheSignsDiffer) {
  const Call call = {
      .inputs = {f32({1, 1, 1, 1, -5}), f32({2, 2, 0, 0, 1}), f32({3, -3, 0, 1, 1})}};
  EXPECT_TRUE(isClose(run("barnes_gains", call), f32({0.8, 1.2, 0.8, 1.2, 0.01})));
  EXPECT_TRUE(
      isEqual(run("barnes_gains", {.inputs = {i8({5, 5}), i8({1, 1}), i8({-1, 1})}}), i8({5, 0})));
  EXPECT_TRUE(refuses("barnes_gains", {.inputs = {f32({1}), f32({1}), f64({1})}},
                      "increment must be float32 like gains"));
}

SAMPLES(cell_contains) {
  s.add({.inputs = {s.data({s.n}), s.data({s.n}, 6, 9), s.data({s.n})}, .ints = {s.n}});
}

TEST(cell_contains, ChecksTheFirstCoordinatesWithTheirBorders) {
  Call call = {.inputs = {f32({0, 0, 0}), f32({1, 1, 1}), f32({-1, kNan, 1.5})}, .ints = {2}};
  EXPECT_TRUE(isEqual(run("cell_contains", call), boolean.scalar(1)));
  call.ints = {3};
  EXPECT_TRUE(isEqual(run("cell_contains", call), boolean.scalar(0)));
  call.ints = {4};
  EXPECT_TRUE(refuses("cell_contains", call, "dimensions must be in [0, 3]"));
}

SAMPLES(knn_mindistance) {
  s.add({.inputs = {s.data({s.n}), s.data({s.n}, -1, 0), s.data({s.n}, 0, 1)}});
}

TEST(knn_mindistance, MeasuresToTheNearestPointOfTheBox) {
  Call call = {.inputs = {f32({-1, 3, 9}), f32({2, 2, 2}), f32({5, 5, 5})}};
  EXPECT_TRUE(isEqual(run("knn_mindistance", call), f32.scalar(5)));
  call.inputs[0] = f32({kNan, 3, 3});
  EXPECT_TRUE(isEqual(run("knn_mindistance", call), f32.scalar(kNan)));
  call.inputs[0] = f32({1});
  EXPECT_TRUE(refuses("knn_mindistance", call, "one dtype and length"));
}

SAMPLES(firas_sparse) {
  s.add({.inputs = {s.indices({s.n, 6}, 3, s.type)}, .ints = {2, 0, 1}});
}

TEST(firas_sparse, SumsTheValuesOfEachIdUpToANegativeOne) {
  Call call = {.inputs = {f32({2, 6}, {7, 0.5, 3, 2, 7.9, 4, 3, 1, -1, 0, 99, 5})},
               .ints = {7, 3, 7}};
  EXPECT_TRUE(isEqual(run("firas_sparse", call), f32({2, 3}, {4.5, 2, 0, 0, 1, 0})));
  call.ints = {7};
  EXPECT_TRUE(refuses("firas_sparse", call, "the id 3"));
}

}  // namespace
}  // namespace sd::test
