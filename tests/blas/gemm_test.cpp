#include "blas/exact_arrays.h"
#include "blas/gemm/blocking.h"
#include "blas/packed_matrix.h"
#include "blas/product.h"
#include "harness/settings.h"

namespace sd::test {
namespace {

TEST(Gemm, CrossesItsBlocksOnAnyNumberOfThreads) {
  const blas::Blocking block = blas::blocking<float>();
  Sampler sampler(0, FLOAT32);
  const NDArray a = smallIntegers(sampler, {29, block.depth + 9});
  const NDArray b = smallIntegers(sampler, {block.depth + 9, 2 * block.columns + 21});
  const NDArray expected = plainProduct(a, b);

  for (const int count : {1, 2, 7}) {
    const ScopedThreadCount threads(count);
    const NDArray c = f32.filled(expected.dims(), kNan);
    blas::multiply(matrixOf(a), matrixOf(b), matrixOf(c));
    EXPECT_TRUE(isEqual(c, expected)) << count;
  }
}

TEST(PackedMatrix, KeepsToTheTargetThatItWasPackedFor) {
  Sampler sampler(0, FLOAT32);
  const NDArray a = smallIntegers(sampler, {13, 40});
  const NDArray b = smallIntegers(sampler, {40, 150});
  const NDArray expected = plainProduct(a, b);

  forEachVectorTarget([&] {
    const blas::PackedMatrix<float> packed(b);
    forEachVectorTarget([&] {
      const NDArray c = f32.filled({13, 150}, kNan);
      packed.multiply(matrixOf(a), matrixOf(c));
      EXPECT_TRUE(isEqual(c, expected));
    });
  });
}

}  // namespace
}  // namespace sd::test
