#include "formulas/comparisons.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

BINARY_BOOL_OP_IMPL(equals, ofOneType<mapPair<formula::equal>>) {
  describeBinary(op, "Whether x == y.");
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
