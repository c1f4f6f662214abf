#include "formulas/comparisons.h"
#include "ops/common/formula_ops.h"
#include "ops/elementwise/broadcast_texts.h"

namespace sd::ops {
namespace {

void testEquality(const NDArray& x, const NDArray& y, const NDArray& z) {
  if (!x.isS()) return kernels::map(formula::equal, {x, y}, {z});

  const BroadcastTexts left(x, z.dims());
  const BroadcastTexts right(y, z.dims());
  const kernels::DenseOutput results(z, BOOL);
  for (LongType k = 0; k < z.lengthOf(); ++k) results.data<bool>()[k] = left[k] == right[k];
  results.commit();
}

}  // namespace

BROADCASTABLE_BOOL_OP_IMPL(equals, 0, 0) {
  return applyUnconverted(block, ofOneType<testEquality>);
}

DECLARE_TYPES(equals) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL, ALL_STRINGS})
      ->setAllowedOutputTypes(BOOL);
}

DESCRIBE_OP(equals) {
  describeBinary(op, "Whether x == y, for strings too.");
  op.onnx("Equal").tensorflow("Equal");
}

DECLARE_SYN(equal, equals);

BINARY_BOOL_OP_IMPL(not_equals, ofOneType<mapPair<formula::notEqual>>) {
  describeBinary(op, "Whether x != y.");
  op.tensorflow("NotEqual");
}

DECLARE_SYN(not_equal, not_equals);

BINARY_BOOL_OP_IMPL(less, ofOneType<mapPair<formula::less>>) {
  describeBinary(op, "Whether x < y.");
  op.onnx("Less").tensorflow("Less");
}

BINARY_BOOL_OP_IMPL(less_equal, ofOneType<mapPair<formula::lessOrEqual>>) {
  describeBinary(op, "Whether x <= y.");
  op.onnx("LessOrEqual").tensorflow("LessEqual");
}

BINARY_BOOL_OP_IMPL(greater, ofOneType<swapped<mapPair<formula::less>>>) {
  describeBinary(op, "Whether x > y.");
  op.onnx("Greater").tensorflow("Greater");
}

BINARY_BOOL_OP_IMPL(greater_equal, ofOneType<swapped<mapPair<formula::lessOrEqual>>>) {
  describeBinary(op, "Whether x >= y.");
  op.onnx("GreaterOrEqual").tensorflow("GreaterEqual");
}

BINARY_OP_IMPL(relative_error, allowFloats, mapPair<formula::relativeError>) {
  describeBinary(op, "|x - y| / (|x| + |y|), or 0 where both are 0.");
}

}  // namespace sd::ops
