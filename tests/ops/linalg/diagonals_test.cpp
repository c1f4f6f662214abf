#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(diag) {
  s.add({.inputs = {s.data({s.n})}});
  s.add({.inputs = {s.data({2, 3})}});
  s.add({.inputs = {s.data({3, 1})}});
}

TEST(diag, TakesARowAsAVectorAndNeverExtracts) {
  EXPECT_TRUE(isEqual(run("diag", {.inputs = {i32({1, 2}, {5, 7})}}), i32({2, 2}, {5, 0, 0, 7})));
  EXPECT_TRUE(isEqual(run("diag", {.inputs = {i32({2, 2}, {1, 2, 3, 4})}}),
                      i32({2, 2, 2, 2}, {1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4})));
}

SAMPLES(diag_part) {
  s.add({.inputs = {s.data({s.n, s.n})}});
  s.add({.inputs = {s.data({2, 2, 2, 2})}});
}

TEST(diag_part, PairsTheTwoHalvesOfTheAxes) {
  EXPECT_TRUE(isEqual(run("diag_part", {.inputs = {f32.counting({2, 2, 2, 2})}}),
                      f32({2, 2}, {0, 5, 10, 15})));
  EXPECT_TRUE(refuses("diag_part", {.inputs = {f32.zeros({2, 3})}}, "equally long"));
}

SAMPLES(matrix_diag) {
  s.add({.inputs = {s.data({2, s.n})}});
}

TEST(matrix_diag, MakesAMatrixOfEachVector) {
  EXPECT_TRUE(isEqual(run("matrix_diag", {.inputs = {f32({2, 2}, {1, 2, 3, 4})}}),
                      f32({2, 2, 2}, {1, 0, 0, 2, 3, 0, 0, 4})));
}

SAMPLES(matrix_diag_part) {
  s.add({.inputs = {s.data({2, s.n, 3})}});
}

TEST(matrix_diag_part, EndsWithTheShorterSide) {
  EXPECT_TRUE(isEqual(run("matrix_diag_part", {.inputs = {f32.counting({2, 3, 2})}}),
                      f32({2, 2}, {0, 3, 6, 9})));
}

SAMPLES(matrix_set_diag) {
  s.add({.inputs = {s.data({s.n, 3, 4}), s.data({s.n, 3})}});
}

TEST(matrix_set_diag, KeepsTheRest) {
  EXPECT_TRUE(isEqual(run("matrix_set_diag", {.inputs = {f32.counting({2, 3}), f32({8, 9})}}),
                      f32({2, 3}, {8, 1, 2, 3, 9, 5})));
}

SAMPLES(matrix_band_part) {
  s.add({.inputs = {s.data({s.n, 5, 3})}, .ints = {1, 0}});
  s.add({.inputs = {s.data({s.n + 2, 4}), i32.scalar(-1), i64.scalar(1)}});
}

TEST(matrix_band_part, TakesIntegersAndRectangles) {
  EXPECT_TRUE(
      isEqual(run("matrix_band_part", {.inputs = {i32.counting({4, 2}, 1)}, .ints = {0, -1}}),
              i32({4, 2}, {1, 2, 0, 4, 0, 0, 0, 0})));
}

SAMPLES(tri) {
  s.add({.ints = {s.n}});
  s.add({.ints = {s.n, 4, -1}, .dtypes = {INT16}});
}

TEST(tri, FollowsTheFormulaInASingleRow) {
  EXPECT_TRUE(isEqual(run("tri", {.ints = {2}}), f32({2, 2}, {1, 0, 1, 1})));
  EXPECT_TRUE(isEqual(run("tri", {.ints = {1, 3, 1}}), f32({1, 3}, {1, 1, 0})));
}

SAMPLES(triu) {
  s.add({.inputs = {s.data({2, s.n, 4})}, .ints = {-1}});
  s.add({.inputs = {s.data({s.n})}});
}

TEST(triu, RepeatsAVectorAsRows) {
  EXPECT_TRUE(isEqual(run("triu", {.inputs = {f32({1, 2})}}), f32({2, 2}, {1, 2, 0, 2})));
  EXPECT_TRUE(isEqual(run("triu", {.inputs = {f32({1, 3}, {kNan, 2, 3})}, .ints = {1}}),
                      f32({1, 3}, {0, 2, 3})));
}

TEST(triu_bp, PassesWhereXIsZero) {
  EXPECT_TRUE(isEqual(run("triu_bp", {.inputs = {f32.zeros({2, 2}), f32.counting({2, 2}, 1)}}),
                      f32({2, 2}, {1, 2, 0, 4})));
}

}  // namespace
}  // namespace sd::test
