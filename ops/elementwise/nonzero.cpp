#include "kernels/moving/copy.h"
#include "ops/common/string_numbers.h"
#include "ops/elementwise/truth_mask.h"

namespace sd::ops {
namespace {

TruthMask nonzeroMask(const NDArray& x) {
  return TruthMask(x.isS() ? ranksOfStrings(x) : x.view());
}

}  // namespace

CUSTOM_OP_IMPL(nonzero, 1, 1, false, 0, 0) {
  const NDArray& y = block.output(0);
  if (y.isEmpty()) return Status::OK;

  const NDArray rows = NDArray::uninitialized(Shape(INT64, {y.sizeAt(1), y.sizeAt(0)}));
  nonzeroMask(block.input(0)).writeCoordinates(rows.data<LongType>());
  kernels::copy(views::transpose(rows), y);
  return Status::OK;
}

DECLARE_SHAPE_FN(nonzero) {
  const NDArray& x = block.input(0);
  return block.outputShapes(Shape(INT64, {x.rankOf(), nonzeroMask(x).count()}));
}

DECLARE_TYPES(nonzero) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL, ALL_STRINGS})
      ->setAllowedOutputTypes({ALL_INDICES});
}

DESCRIBE_OP(nonzero) {
  op.summary("The coordinates of the elements that are neither 0 nor empty, a row for each axis.");
  op.input("x").output("indices").shaped("[rank, count]").typed("int64");
  op.stopsGradients().onnx("NonZero");
}

}  // namespace sd::ops
