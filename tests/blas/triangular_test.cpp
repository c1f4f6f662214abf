#include "blas/lapack/triangular.h"

#include "blas/exact_arrays.h"
#include "harness/settings.h"

namespace sd::test {
namespace {

bool isInHalf(LongType row, LongType column, bool isLower) {
  return isLower ? column <= row : column >= row;
}

TEST(Triangles, MultiplyAndSolveWithoutReadingTheOtherHalf) {
  const ScopedThreadCount threads(3);
  Sampler sampler(0, FLOAT32);

  for (const auto& [order, columns] : {std::pair{1, 3}, {7, 1}, {40, 83}, {141, 70}}) {
    for (int variant = 0; variant < 8; ++variant) {
      const bool isLower = variant % 2 == 0;
      const bool isUnit = variant / 2 % 2 == 0;
      const char layout = variant < 4 ? 'c' : 'f';

      const NDArray meant = smallIntegers(sampler, {order, order});
      const NDArray stored = meant.dup(layout);
      for (LongType i = 0; i < order; ++i) {
        for (LongType j = 0; j < order; ++j) {
          if (isInHalf(i, j, isLower)) continue;
          matrixOf(meant)(i, j) = 0;
          matrixOf(stored)(i, j) = static_cast<float>(kNan);
        }
        matrixOf(meant)(i, i) = isUnit ? 1 : 3;
        matrixOf(stored)(i, i) = isUnit ? static_cast<float>(kNan) : 3;
      }

      const blas::Triangular<float> t = {matrixOf(stored), isLower, isUnit};
      const NDArray original = smallIntegers(sampler, {order, columns});
      const NDArray expected = plainProduct(meant, original);
      forEachVectorTarget([&] {
        const NDArray x = original.dup(layout);
        blas::trmm(t, matrixOf(x));
        EXPECT_TRUE(isEqual(x, expected)) << variant;
        blas::trsm(t, matrixOf(x));
        EXPECT_TRUE(isEqual(x, original)) << variant;
      });
    }
  }
}

TEST(Triangles, GemmtLeavesTheOtherHalfAlone) {
  constexpr LongType kOrder = 150;
  const ScopedThreadCount threads(3);
  Sampler sampler(0, FLOAT32);
  const NDArray a = smallIntegers(sampler, {kOrder, 33});
  const NDArray b = smallIntegers(sampler, {33, kOrder});

  for (const bool isLower : {false, true}) {
    const NDArray expected = plainProduct(a, b);
    for (LongType i = 0; i < kOrder; ++i) {
      for (LongType j = 0; j < kOrder; ++j) {
        float& element = matrixOf(expected)(i, j);
        element = isInHalf(i, j, isLower) ? 2 * element - 7 : 7;
      }
    }

    for (const char layout : {'c', 'f'}) {
      const NDArray c = f32.filled({kOrder, kOrder}, 7).dup(layout);
      blas::gemmt<float>(matrixOf(a.dup(layout)), matrixOf(b), matrixOf(c), isLower, 2, -1);
      EXPECT_TRUE(isEqual(c, expected));
    }
  }
}

}  // namespace
}  // namespace sd::test
