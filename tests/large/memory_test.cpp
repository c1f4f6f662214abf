#include <malloc.h>

#include "harness/op_test.h"

namespace sd::test {
namespace {

std::size_t heapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

/// No two numbers give the same shapes, though the sizes stay small.
void callWithNewShapes(LongType number) {
  Dims dims;
  for (LongType digits = number; digits > 0; digits /= 4) dims.push_back(digits % 4);
  const NDArray x = f32.zeros(dims);

  run("selu", {.inputs = {x}});
  run("add", {.inputs = {x, x}});
  run("reduce_sum", {.inputs = {x}, .ints = {0}});
  run("transpose", {.inputs = {x}});
}

void multiplyWithNewShapes(LongType number) {
  const LongType rows = 20 + number % 61;
  const LongType columns = 20 + number / 61;
  run("matmul", {.inputs = {f32.zeros({rows, 64}), f32.zeros({64, columns})}});
  run("conv2d", {.inputs = {f32.zeros({1, 16, rows, columns}), f32.zeros({3, 3, 16, 16})},
                 .ints = {3, 3, 2, 2, 0, 0, 1, 1, 0}});
}

template <class Step>
void expectFlatMemory(LongType steps, std::size_t allowedBytes, const Step& step) {
  for (LongType k = 1; k <= steps / 2; ++k) step(k);
  const std::size_t halfway = heapBytes();

  for (LongType k = steps / 2 + 1; k <= steps; ++k) step(k);
  EXPECT_LT(heapBytes(), halfway + allowedBytes);
}

TEST(Memory, StaysFlatOverAMillionCallsWithEverNewShapes) {
  expectFlatMemory(250'000, 1 << 20, callWithNewShapes);
}

TEST(Memory, StaysFlatOverProductsAndConvolutionsWithEverNewShapes) {
  expectFlatMemory(3000, 16 << 20, multiplyWithNewShapes);
}

}  // namespace
}  // namespace sd::test
