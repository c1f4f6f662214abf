#include "harness/op_test.h"
#include "harness/settings.h"
#include "ops/linalg/sample_matrices.h"

namespace sd::test {
namespace {

void squareSamples(Sampler& s) {
  s.add({.inputs = {dominantMatrices(s, s.n, 4, 4)}});
}

SAMPLES_FROM(matrix_determinant, squareSamples);

TEST(matrix_determinant, CountsSwapsAndTakesSingularMatrices) {
  const NDArray x = f64({2, 2, 2}, {1, 2, 3, 4, 1, 2, 2, 4});
  EXPECT_TRUE(isClose(run("matrix_determinant", {.inputs = {x}}), f64({-2, 0})));
  EXPECT_TRUE(isEqual(run("matrix_determinant", {.inputs = {f32.zeros({0, 0})}}), f32.scalar(1)));
}

TEST(matrix_determinant, DoesNotOverflowOnTheWay) {
  const NDArray x = run("diag", {.inputs = {f64({1e200, 1e200, 1e-200, 1e-200})}});
  EXPECT_TRUE(isClose(run("matrix_determinant", {.inputs = {x}}), f64.scalar(1)));
}

SAMPLES_FROM(log_matrix_determinant, squareSamples);

TEST(log_matrix_determinant, GoesPastTheRangeOfTheDeterminant) {
  const NDArray x = f32({2, 2, 2}, {1e30, 0, 0, -1e30, 1, 2, 2, 4});
  EXPECT_TRUE(
      isClose(run("log_matrix_determinant", {.inputs = {x}}), f32({60 * std::log(10), -kInf})));
}

SAMPLES_FROM(matrix_inverse, squareSamples);

TEST(matrix_inverse, TakesSmallDeterminantsAndRefusesSingularMatrices) {
  EXPECT_TRUE(isClose(run("matrix_inverse", {.inputs = {f64({2, 2}, {0, 1e-4, 2e-4, 0})}}),
                      f64({2, 2}, {0, 5e3, 1e4, 0})));
  EXPECT_TRUE(refuses("matrix_inverse", {.inputs = {f64.counting({3, 3}, 1)}}, "singular"));
  EXPECT_TRUE(refuses("matrix_inverse", {.inputs = {f32.zeros({3, 3})}}, "singular"));
}

TEST(matrix_inverse, RefusesProductsOfLowerRankWhateverTheirRounding) {
  const NDArray repeated = f64({3, 3}, {0, -5, -3, -1, -5, 3, 0, -5, -3});
  EXPECT_TRUE(refuses("matrix_inverse", {.inputs = {repeated}}, "singular"));

  for (const DataType type : {FLOAT32, DOUBLE}) {
    Sampler s(0, type);
    for (const LongType order : {3, 4, 5, 8, 20, 60}) {
      for (int round = 0; round < 30; ++round) {
        const NDArray singular = matrixProduct(s.indices({order, order - 1}, 9, type),
                                               s.indices({order - 1, order}, 9, type));
        EXPECT_TRUE(refuses("matrix_inverse", {.inputs = {singular}}, "singular"));
      }
    }
  }
}

TEST(matrix_inverse, TakesIllConditionedMatricesThatKeepSomeDigits) {
  constexpr LongType kOrder = 10;
  const NDArray hilbert = f64.zeros({kOrder, kOrder});
  for (LongType i = 0; i < kOrder; ++i) {
    for (LongType j = 0; j < kOrder; ++j) hilbert.p(i, j, 1 / static_cast<double>(i + j + 1));
  }
  EXPECT_NEAR(run("matrix_inverse", {.inputs = {hilbert}}).e<double>(0), kOrder * kOrder, 0.1);
}

TEST(matrix_inverse, InvertsMatricesOfSeveralBlocks) {
  Sampler s(0, DOUBLE);
  for (const LongType n : {16, 17, 70, 131}) {
    const NDArray x = s.data({n, n});
    const NDArray identity = run("diag", {.inputs = {f64.filled({n}, 1)}});
    forEachVectorTarget([&] {
      const NDArray narrow = run("matrix_inverse", {.inputs = {x.cast(FLOAT32)}});
      EXPECT_TRUE(
          isClose(matrixProduct(x, run("matrix_inverse", {.inputs = {x}})), identity, 1e-9));
      EXPECT_TRUE(isClose(matrixProduct(x, narrow.cast(DOUBLE)), identity, 1e-2));
    });
  }
}

SAMPLES(solve) {
  s.add({.inputs = {dominantMatrices(s, s.n, 4, 4), s.data({s.n, 4, 2})}});
  s.add({.inputs = {dominantMatrices(s, 2, 3, 3), s.data({2, 3, s.n})}, .bools = {true}});
}

TEST(solve, SolvesWithTheMatrixOrItsTranspose) {
  const Arrays inputs = {f64({2, 2}, {1, 2, 3, 4}), f64({2, 1}, {5, 11})};
  EXPECT_TRUE(isClose(run("solve", {.inputs = inputs}), f64({2, 1}, {1, 2})));
  EXPECT_TRUE(isClose(run("solve", {.inputs = inputs, .bools = {true}}), f64({2, 1}, {6.5, -0.5})));
  EXPECT_TRUE(refuses("solve", {.inputs = {f64.filled({2, 2}, 1), inputs[1]}}, "singular"));
}

SAMPLES(triangular_solve) {
  s.add({.inputs = {dominantMatrices(s, s.n, 4, 4), s.data({s.n, 4, 2})}});
  s.add({.inputs = {dominantMatrices(s, 2, 3, 3), s.data({2, 3, s.n})}, .bools = {false, true}});
}

TEST(triangular_solve, NeverReadsTheOtherTriangle) {
  const Arrays inputs = {f32({2, 2}, {2, kNan, 1, 4}), f32({2, 1}, {4, 8})};
  EXPECT_TRUE(isClose(run("triangular_solve", {.inputs = inputs}), f32({2, 1}, {2, 1.5})));
  EXPECT_TRUE(isClose(run("triangular_solve", {.inputs = inputs, .bools = {true, true}}),
                      f32({2, 1}, {1, 2})));
}

void leastSquaresSamples(Sampler& s) {
  for (const double ridge : {0.0, 0.5}) {
    s.add({.inputs = {dominantMatrices(s, s.n, 5, 3), s.data({s.n, 5, 2})}, .floats = {ridge}});
    s.add({.inputs = {dominantMatrices(s, 2, 2, 4), s.data({2, 2, 3})}, .floats = {ridge}});
  }
}

SAMPLES_FROM(lstsq, leastSquaresSamples);

TEST(lstsq, GivesTheShortestOfTheBestSolutions) {
  for (const bool isFast : {false, true}) {
    const Call wide = {.inputs = {f64({1, 2}, {1, 1}), f64({1, 1}, {4})}, .bools = {isFast}};
    EXPECT_TRUE(isClose(run("lstsq", wide), f64({2, 1}, {2, 2})));

    const Call deficient = {.inputs = {f64.filled({3, 2}, 1), f64({3, 1}, {1, 2, 3})},
                            .bools = {isFast}};
    EXPECT_TRUE(isClose(run("lstsq", deficient), f64({2, 1}, {1, 1})));
  }
}

SAMPLES_FROM(solve_ls, leastSquaresSamples);

TEST(lstsq, FitsATallSystemWithARepeatedColumn) {
  Sampler s(0, DOUBLE);
  const NDArray a = s.data({200, 70});
  views::pick(a, 1, 1).assign(views::pick(a, 1, 0));
  const NDArray x = s.data({70, 3});
  views::pick(x, 0, 1).assign(views::pick(x, 0, 0));
  EXPECT_TRUE(isClose(run("lstsq", {.inputs = {a, matrixProduct(a, x)}}), x, 1e-10));
}

TEST(solve_ls, ShrinksByThePenalty) {
  const Call call = {.inputs = {f64({2, 1}, {1, 1}), f64({2, 1}, {3, 5})}, .floats = {2}};
  EXPECT_TRUE(isClose(run("solve_ls", call), f64({1, 1}, {2})));
}

}  // namespace
}  // namespace sd::test
