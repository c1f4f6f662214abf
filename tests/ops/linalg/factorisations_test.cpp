#include "harness/op_test.h"
#include "harness/routes.h"
#include "harness/settings.h"
#include "ops/linalg/sample_matrices.h"

namespace sd::test {
namespace {

void positiveSamples(Sampler& s) {
  s.add({.inputs = {positiveMatrices(s, s.n, 4)}});
}

SAMPLES_FROM(cholesky, positiveSamples);

TEST(cholesky, TakesAnyScale) {
  EXPECT_TRUE(isClose(run("cholesky", {.inputs = {f64({2, 2}, {4e-8, 2e-8, 2e-8, 10e-8})}}),
                      f64({2, 2}, {2e-4, 0, 1e-4, 3e-4})));
}

TEST(cholesky, RefusesWhatHasNoFactor) {
  EXPECT_TRUE(refuses("cholesky", {.inputs = {f32({2, 2}, {-1, 0, 0, -1})}}, "positive definite"));
  EXPECT_TRUE(refuses("cholesky", {.inputs = {f32({2, 2}, {1, 0, 0, kNan})}}, "pivot 1"));
  EXPECT_TRUE(refuses("cholesky", {.inputs = {f32({2, 2}, {4, 1, 0, 4})}}, "not symmetric"));
}

TEST(cholesky, FactorsMatricesOfSeveralBlocks) {
  Sampler s(0, DOUBLE);
  for (const LongType n : {16, 17, 70, 131}) {
    const NDArray x = positiveMatrices(s, 1, n);
    forEachVectorTarget([&] {
      const NDArray l = run("cholesky", {.inputs = {x}});
      const NDArray narrow = run("cholesky", {.inputs = {x.cast(FLOAT32)}});
      EXPECT_TRUE(isClose(matrixProduct(l, l, {0, 1}), x, 1e-12));
      EXPECT_TRUE(isClose(narrow, l.cast(FLOAT32)));
    });

    x.p(0, 15, 15, -1);
    EXPECT_TRUE(refuses("cholesky", {.inputs = {x}}, "pivot 15"));
  }
}

SAMPLES_FROM(logdet, positiveSamples);

TEST(logdet, IsTheLogarithmOfTheDeterminant) {
  EXPECT_TRUE(
      isClose(run("logdet", {.inputs = {f64({2, 2}, {4, 2, 2, 10})}}), f64.scalar(std::log(36))));
}

SAMPLES(lu) {
  s.add({.inputs = {dominantMatrices(s, s.n, 4, 4)}, .ints = {INT64}});
}

TEST(lu, GivesAPermutationAndNotSwaps) {
  const Arrays results = runAll("lu", {.inputs = {f64({3, 3}, {1, 4, 1, 0, 1, 3, 2, 0, 2})}});
  EXPECT_TRUE(isClose(results[0], f64({3, 3}, {2, 0, 2, 0.5, 4, 0, 0, 0.25, 3})));
  EXPECT_TRUE(isEqual(results[1], i32({2, 0, 1})));
}

TEST(lu, TakesAZeroPivotOnlyAtTheEnd) {
  EXPECT_TRUE(tryRun("lu", {.inputs = {f32.filled({2, 2}, 1)}}));
  EXPECT_TRUE(refuses("lu", {.inputs = {f32.filled({3, 3}, 1)}}, "column 1 has no pivot"));
}

SAMPLES(qr) {
  s.add({.inputs = {dominantMatrices(s, s.n, 5, 3)}});
  s.add({.inputs = {dominantMatrices(s, 2, 3, 3)}, .bools = {true}});
}

TEST(qr, MultipliesBackInEveryShape) {
  Sampler s(0, DOUBLE);
  for (const bool isFull : {false, true}) {
    for (const NDArray& x : {s.data({5, 3}), s.data({2, 4}), s.data({1, 3}), f64.zeros({3, 2})}) {
      const Arrays qr = runAll("qr", {.inputs = {x}, .bools = {isFull}});
      const NDArray identity = run("diag", {.inputs = {f64.filled({qr[0].sizeAt(1)}, 1)}});
      EXPECT_TRUE(isClose(matrixProduct(qr[0], qr[1]), x));
      EXPECT_TRUE(isClose(matrixProduct(qr[0], qr[0], {1, 0}), identity));
    }
  }
}

TEST(qr, TakesItsSignsFromTheDiagonalOfX) {
  EXPECT_TRUE(isClose(runAll("qr", {.inputs = {f64({2, 2}, {3, 0, 4, 5})}})[1],
                      f64({2, 2}, {5, 4, 0, -3})));
  EXPECT_TRUE(isClose(runAll("qr", {.inputs = {f64({2, 2}, {1, 0, 0, 1})}})[1],
                      f64({2, 2}, {1, 0, 0, -1})));
}

SAMPLES(svd) {
  s.add({.inputs = {dominantMatrices(s, s.n, 4, 3)}, .ints = {0, 0, 16}});
  s.add({.inputs = {f64({3, 2}, {4, 1, 1, 2, 0.5, 1}).cast(s.type)}, .ints = {0, 1, 16}});
  s.add({.inputs = {f64({2, 3}, {4, 1, 1, 2, -2, 1}).cast(s.type)}, .ints = {0, 1, 16}});
}

TEST(svd, FindsKnownValues) {
  EXPECT_TRUE(isClose(run("svd", {.inputs = {f32({2, 3}, {0, 0, 3, -4, 0, 0})}, .ints = {0, 0, 2}}),
                      f32({4, 3})));
  EXPECT_TRUE(isClose(run("svd", {.inputs = {f32({1, 1}, {-2})}, .ints = {0, 0, 16}}), f32({2})));
}

TEST(svd, FindsFloat32ValuesWithinAnEpsilonOfTheLargest) {
  // Of rank 3, and so large that squares overflow in float32.
  Sampler s(0, FLOAT32);
  const NDArray x = matrixProduct(s.data({40, 3}, -1e30, 1e30), s.data({3, 30}));
  const NDArray found = run("svd", {.inputs = {x}, .ints = {0, 0, 16}});
  const NDArray exact = run("svd", {.inputs = {x.cast(DOUBLE)}, .ints = {0, 0, 16}});
  for (LongType k = 0; k < 30; ++k) {
    EXPECT_NEAR(found.e<double>(k), exact.e<double>(k), epsilonOf(FLOAT32) * exact.e<double>(0));
  }
}

TEST(svd, KeepsTheDigitsOfSmallFloat32Values) {
  const NDArray s = run("svd", {.inputs = {f32({2, 2}, {1, 1, 0, 1e-9})}, .ints = {0, 0, 16}});
  EXPECT_NEAR(s.e<double>(1), 1e-9 / std::sqrt(2), 1e-15);
}

TEST(svd, DiagonalisesInEveryShape) {
  Sampler s(0, DOUBLE);
  for (const LongType isFull : {0, 1}) {
    for (const NDArray& x : {s.data({5, 3}), s.data({30, 40})}) {
      const Arrays suv = runAll("svd", {.inputs = {x}, .ints = {isFull, 1, 16}});
      const NDArray core = matrixProduct(matrixProduct(suv[1], x, {1, 0}), suv[2]);
      const NDArray diagonal = run("matrix_set_diag", {.inputs = {core.like(), suv[0]}});
      EXPECT_TRUE(isClose(core, diagonal, 1e-12));
    }
  }
}

TEST(svd, RefusesWhatIsNotFinite) {
  for (const double value : {kNan, kInf}) {
    EXPECT_TRUE(refuses("svd", {.inputs = {f32.filled({3, 3}, value)}, .ints = {0, 1, 16}}, "NaN"));
  }
}

TEST(svd, MultipliesBackWithItsStepsOverlapped) {
  Sampler s(0, DOUBLE);
  for (const NDArray& x : {s.data({130, 97}), s.data({96, 101})}) {
    Arrays suv;
    EXPECT_TRUE(takesRoute("overlapping", [&] {
      suv = runAll("svd", {.inputs = {x}, .ints = {0, 1, 16}});
    }));
    const NDArray scaled = run("multiply", {.inputs = {suv[1], suv[0]}});
    const NDArray identity = run("diag", {.inputs = {f64.filled({suv[0].lengthOf()}, 1)}});
    EXPECT_TRUE(isClose(matrixProduct(scaled, suv[2], {0, 1}), x, 1e-12));
    EXPECT_TRUE(isClose(matrixProduct(suv[1], suv[1], {1, 0}), identity, 1e-12));
  }
}

SAMPLES(eig) {
  s.add({.inputs = {f64({2, 2}, {1, 2, 0, 3}).cast(s.type)}});
}

TEST(eig, GivesConjugatePairsWithTheirVectors) {
  const NDArray x = f64({2, 2}, {1, -2, 2, 1});
  const Arrays pairs = runAll("eig", {.inputs = {x}});
  EXPECT_TRUE(isClose(pairs[0], f64({2, 2}, {1, 2, 1, -2})));

  // For the eigenvalue 1 ± 2i, the first component is ±i times the second.
  for (const LongType j : {0, 1}) {
    const double sign = j == 0 ? 1 : -1;
    const auto part = [&](LongType i, LongType k) { return pairs[1].e<double>(i, j, k); };
    EXPECT_NEAR(part(0, 0), -sign * part(1, 1), 1e-14);
    EXPECT_NEAR(part(0, 1), sign * part(1, 0), 1e-14);
    EXPECT_NEAR(std::hypot(part(0, 0), part(0, 1)), std::sqrt(0.5), 1e-14);
  }
  EXPECT_TRUE(refuses("eig", {.inputs = {f32.filled({3, 3}, kNan)}}, "NaN"));
}

SAMPLES(sqrtm) {
  s.add({.inputs = {dominantMatrices(s, s.n, 4, 4)}});
}

TEST(sqrtm, SquaresBackWithComplexEigenvalues) {
  EXPECT_TRUE(
      isClose(run("sqrtm", {.inputs = {f64({2, 2}, {0, -2, 2, 0})}}), f64({2, 2}, {1, -1, 1, 1})));

  const NDArray factor = Sampler(0, DOUBLE).data({9, 9});
  const NDArray x = matrixProduct(factor, factor);
  const NDArray root = run("sqrtm", {.inputs = {x}});
  EXPECT_TRUE(isClose(matrixProduct(root, root), x, 1e-10));
}

TEST(sqrtm, TakesSemidefiniteMatrices) {
  for (const DataType type : {FLOAT32, DOUBLE}) {
    Sampler s(0, type);
    for (const LongType order : {2, 3, 5, 12, 40}) {
      for (int round = 0; round < 10; ++round) {
        const NDArray factor = s.data({order, 1 + round % (order - 1)});
        const NDArray root = matrixProduct(factor, factor, {0, 1});
        const double tolerance = 4 * static_cast<double>(order) * std::sqrt(epsilonOf(type));
        EXPECT_TRUE(
            isClose(run("sqrtm", {.inputs = {matrixProduct(root, root)}}), root, tolerance));
      }
    }
  }
}

TEST(Factorisations, GiveTheSameBitsOnAnyNumberOfThreads) {
  Sampler s(0, FLOAT32);
  const NDArray square = views::pick(positiveMatrices(s, 1, 420), 0, 0);
  const NDArray tall = s.data({500, 260});
  const std::pair<const char*, Call> calls[] = {{"cholesky", {.inputs = {square}}},
                                                {"matrix_inverse", {.inputs = {square}}},
                                                {"qr", {.inputs = {tall}}},
                                                {"lstsq", {.inputs = {tall, s.data({500, 3})}}},
                                                {"svd", {.inputs = {tall}, .ints = {0, 1, 16}}},
                                                {"eig", {.inputs = {s.data({150, 150})}}}};

  for (const auto& [op, call] : calls) {
    const ScopedThreadCount threads(1);
    const Arrays expected = runAll(op, call);
    for (const int count : {2, 5}) {
      setThreadCount(count);
      const Arrays actual = runAll(op, call);
      for (std::size_t k = 0; k < expected.size(); ++k)
        EXPECT_TRUE(isEqual(actual[k], expected[k])) << op;
    }
  }
}

TEST(sqrtm, TakesZeroEigenvaluesWhereARootExists) {
  EXPECT_TRUE(isEqual(run("sqrtm", {.inputs = {f32.zeros({3, 3})}}), f32.zeros({3, 3})));
  EXPECT_TRUE(refuses("sqrtm", {.inputs = {f32({2, 2}, {0, 1, 0, 0})}}, "no principal"));
  EXPECT_TRUE(refuses("sqrtm", {.inputs = {f32({2, 2}, {1, 0, 0, -1})}}, "negative eigenvalue"));
}

}  // namespace
}  // namespace sd::test
