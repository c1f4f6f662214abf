#include "formulas/comparisons.h"
#include "ops/common/formula_ops.h"
#include "ops/elementwise/binary.h"

namespace sd::ops {
namespace {

Status combineTruths(Context& block, const kernels::MapKernel& kernel) {
  const NDArray& x = block.input(0);
  const NDArray& y = block.input(1);
  if (x.dataType() == y.dataType()) {
    kernels::map(kernel, {x, y}, {block.output(0)}, {0.0});
  } else {
    kernels::map(kernel, {convertedTo(BOOL, x), convertedTo(BOOL, y)}, {block.output(0)}, {0.0});
  }
  return Status::OK;
}

Status negateTruths(Context& block) {
  kernels::map(formula::equal, {block.input(0), kernels::Literal(0)}, {block.output(0)});
  return Status::OK;
}

}  // namespace

BINARY_OP_IMPL(boolean_and, allowArithmeticTypes, kernels::mapPair<formula::numericAnd>) {
  describeBinary(op, "1 where both x and y are not 0, else 0, in the dtype of x.");
  op.tensorflow("LogicalAnd");
}

BROADCASTABLE_BOOL_OP_IMPL(logical_and, 0, 0) {
  return combineTruths(block, formula::logicalAnd);
}

DECLARE_TYPES(logical_and) {
  allowTestTypes(getOpDescriptor());
}

DESCRIBE_OP(logical_and) {
  describeBinary(op, "Whether both x and y are not 0.");
  op.onnx("And");
}

BINARY_OP_IMPL(boolean_or, allowArithmeticTypes, kernels::mapPair<formula::numericOr>) {
  describeBinary(op, "1 where x or y is not 0, else 0, in the dtype of x.");
  op.tensorflow("LogicalOr");
}

BROADCASTABLE_BOOL_OP_IMPL(logical_or, 0, 0) {
  return combineTruths(block, formula::logicalOr);
}

DECLARE_TYPES(logical_or) {
  allowTestTypes(getOpDescriptor());
}

DESCRIBE_OP(logical_or) {
  describeBinary(op, "Whether x or y is not 0.");
  op.onnx("Or");
}

BINARY_OP_IMPL(boolean_xor, allowArithmeticTypes, kernels::mapPair<formula::numericXor>) {
  describeBinary(op, "1 where just one of x and y is 0, else 0, in the dtype of x.");
}

BROADCASTABLE_BOOL_OP_IMPL(logical_xor, 0, 0) {
  return combineTruths(block, formula::logicalXor);
}

DECLARE_TYPES(logical_xor) {
  allowTestTypes(getOpDescriptor());
}

DESCRIBE_OP(logical_xor) {
  describeBinary(op, "Whether just one of x and y is 0.");
  op.onnx("Xor");
}

OP_IMPL(boolean_not, 1, 1, true) {
  return negateTruths(block);
}

DECLARE_TYPES(boolean_not) {
  getOpDescriptor()->setAllowedInputTypes(BOOL)->setSameMode(true);
}

DESCRIBE_OP(boolean_not) {
  describeMap(op, "The negation of bools.");
  op.onnx("Not").tensorflow("LogicalNot");
}

CUSTOM_OP_IMPL(logical_not, 1, 1, false, 0, 0) {
  return negateTruths(block);
}

DECLARE_SHAPE_FN(logical_not) {
  return block.outputShapes(block.input(0).shape().dense(BOOL));
}

DECLARE_TYPES(logical_not) {
  allowTestTypes(getOpDescriptor());
}

DESCRIBE_OP(logical_not) {
  describeMap(op, "Whether x is 0.");
}

}  // namespace sd::ops
