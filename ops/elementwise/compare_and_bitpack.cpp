#include "formulas/comparisons.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/flags.h"
#include "ndops/op.h"

namespace sd::ops {

CUSTOM_OP_IMPL(compare_and_bitpack, 2, 1, false, 0, 0) {
  const NDArray& x = block.input(0);
  const NDArray threshold = NDArray(Shape::scalar(x.dataType()));
  if (x.dataType() != BOOL)
    threshold.assign(block.input(1).view(Shape::scalar(block.input(1).dataType())));

  const NDArray isAbove = NDArray::uninitialized(Shape(BOOL, x.dims()));
  kernels::map(formula::less, {threshold, x}, {isAbove});

  const kernels::DenseOutput packed(block.output(0), UINT8);
  const std::byte* flags = isAbove.bytes();
  auto* bytes = packed.data<std::uint8_t>();
  parallel_for(x.lengthOf() / 8, grainFor(4), [&](LongType begin, LongType end) {
    kernels::packFlags(flags + 8 * begin, end - begin, bytes + begin);
  });
  packed.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(compare_and_bitpack) {
  Dims dims = block.input(0).dims();
  require(!dims.empty() && dims.back() % 8 == 0,
          "the last axis of x must be a multiple of 8, got shape {}", block.input(0).dims());
  require(!block.input(1).isEmpty(), "the threshold is empty");

  dims.back() /= 8;
  return block.outputShapes(Shape(UINT8, dims));
}

DECLARE_TYPES(compare_and_bitpack) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})->setAllowedOutputTypes(UINT8);
}

DESCRIBE_OP(compare_and_bitpack) {
  op.summary(
      "Whether x > threshold, with eight answers along the last axis in each byte, "
      "the first in the highest bit.");
  op.input("x").shaped("[..., N]").operand().input("threshold").operand();
  op.output("y").shaped("[..., N / 8]").typed("uint8").tensorflow("CompareAndBitpack");
}

}  // namespace sd::ops
