#include "formulas/comparisons.h"
#include "ops/elementwise/binary.h"

namespace sd::ops {

BROADCASTABLE_BOOL_OP_IMPL(equals, 0, 0) {
  return applyToOneType<mapPair<formula::equal>>(block);
}

DECLARE_SYN(equal, equals);

DECLARE_TYPES(equals) {
  allowTestTypes(getOpDescriptor());
}

DESCRIBE_OP(equals) {
  describeBinary(op, "Whether x == y.");
  op.onnx("Equal").tensorflow("Equal");
}

BROADCASTABLE_BOOL_OP_IMPL(not_equals, 0, 0) {
  return applyToOneType<mapPair<formula::notEqual>>(block);
}

DECLARE_SYN(not_equal, not_equals);

DECLARE_TYPES(not_equals) {
  allowTestTypes(getOpDescriptor());
}

DESCRIBE_OP(not_equals) {
  describeBinary(op, "Whether x != y.");
  op.tensorflow("NotEqual");
}

BROADCASTABLE_BOOL_OP_IMPL(less, 0, 0) {
  return applyToOneType<mapPair<formula::less>>(block);
}

DECLARE_TYPES(less) {
  allowTestTypes(getOpDescriptor());
}

DESCRIBE_OP(less) {
  describeBinary(op, "Whether x < y.");
  op.onnx("Less").tensorflow("Less");
}

BROADCASTABLE_BOOL_OP_IMPL(less_equal, 0, 0) {
  return applyToOneType<mapPair<formula::lessOrEqual>>(block);
}

DECLARE_TYPES(less_equal) {
  allowTestTypes(getOpDescriptor());
}

DESCRIBE_OP(less_equal) {
  describeBinary(op, "Whether x <= y.");
  op.onnx("LessOrEqual").tensorflow("LessEqual");
}

BROADCASTABLE_BOOL_OP_IMPL(greater, 0, 0) {
  return applyToOneType<swapped<mapPair<formula::less>>>(block);
}

DECLARE_TYPES(greater) {
  allowTestTypes(getOpDescriptor());
}

DESCRIBE_OP(greater) {
  describeBinary(op, "Whether x > y.");
  op.onnx("Greater").tensorflow("Greater");
}

BROADCASTABLE_BOOL_OP_IMPL(greater_equal, 0, 0) {
  return applyToOneType<swapped<mapPair<formula::lessOrEqual>>>(block);
}

DECLARE_TYPES(greater_equal) {
  allowTestTypes(getOpDescriptor());
}

DESCRIBE_OP(greater_equal) {
  describeBinary(op, "Whether x >= y.");
  op.onnx("GreaterOrEqual").tensorflow("GreaterEqual");
}

BINARY_OP_IMPL(relative_error, allowFloats, mapPair<formula::relativeError>) {
  describeBinary(op, "|x - y| / (|x| + |y|), or 0 where both are 0.");
}

}  // namespace sd::ops
