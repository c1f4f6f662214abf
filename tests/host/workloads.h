#pragma once

#include <filesystem>

#include "harness/op_test.h"

namespace sd::test {

inline NDArray positiveDefinite(LongType order) {
  NDArray matrix = f32.filled({order, order}, 1);
  for (LongType k = 0; k < order; ++k) matrix.p(k, k, 2);
  return matrix;
}

/// A map, products, convolutions and a factorisation, each large enough for several threads.
inline void expectLargeOpsToWork() {
  const NDArray twos = f32.filled({128, 512}, 2);
  EXPECT_TRUE(run("cube", {.inputs = {twos}}).equalsTo(f32.filled({128, 512}, 8)));

  const NDArray ones = f32.filled({160, 160}, 1);
  EXPECT_TRUE(run("matmul", {.inputs = {ones, ones}}).equalsTo(f32.filled({160, 160}, 160)));
  EXPECT_TRUE(isClose(run("matrix_determinant", {.inputs = {positiveDefinite(300)}}),
                      f32.scalar(301), 1e-3));

  for (const LongType kernel : {3, 4}) {
    const LongType side = 19 - kernel;
    const Call call = {
        .inputs = {f32.filled({4, 16, 18, 18}, 1), f32.filled({kernel, kernel, 16, 16}, 1),
                   f32.filled({4, 16, side, side}, 1)},
        .ints = {kernel, kernel, 1, 1, 0, 0, 1, 1, 0}};
    EXPECT_TRUE(
        runAll("conv2d_bp", call)
            .at(1)
            .equalsTo(f32.filled({kernel, kernel, 16, 16}, static_cast<double>(4 * side * side))));
  }
}

inline LongType threadsOfProcess() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

}  // namespace sd::test
