#include "formulas/bits.h"
#include "kernels/reducing/reduce.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

BINARY_ONE_TYPE_OP_IMPL(bitwise_and, allowIntegerTypes, mapPair<formula::bitwiseAnd>) {
  describeBinary(op, "The AND of the bits of x and y.");
  op.onnx("BitwiseAnd").tensorflow("BitwiseAnd");
}

BINARY_ONE_TYPE_OP_IMPL(bitwise_or, allowIntegerTypes, mapPair<formula::bitwiseOr>) {
  describeBinary(op, "The OR of the bits of x and y.");
  op.onnx("BitwiseOr").tensorflow("BitwiseOr");
}

BINARY_ONE_TYPE_OP_IMPL(bitwise_xor, allowIntegerTypes, mapPair<formula::bitwiseXor>) {
  describeBinary(op, "The XOR of the bits of x and y.");
  op.onnx("BitwiseXor").tensorflow("BitwiseXor");
}

BINARY_ONE_TYPE_OP_IMPL(shift_bits, allowIntegerTypes, mapPair<formula::shiftLeft>) {
  describeBinary(op, "x shifted left by y bits.");
  op.tensorflow("LeftShift");
}

BINARY_ONE_TYPE_OP_IMPL(rshift_bits, allowIntegerTypes, mapPair<formula::shiftRight>) {
  describeBinary(op, "x shifted right by y bits; arithmetically if it is signed.");
  op.tensorflow("RightShift");
}

BINARY_ONE_TYPE_OP_IMPL(cyclic_shift_bits, allowIntegerTypes, mapPair<formula::rotateLeft>) {
  describeBinary(op, "x rotated left by y bits.");
}

BINARY_ONE_TYPE_OP_IMPL(cyclic_rshift_bits, allowIntegerTypes, mapPair<formula::rotateRight>) {
  describeBinary(op, "x rotated right by y bits.");
}

OP_IMPL(toggle_bits, -1, -1, true) {
  const NDArray allOnes = NDArray::scalar(LongType{-1});
  for (int k = 0; k < block.width(); ++k) {
    kernels::map(formula::bitwiseXor, {block.input(k), allOnes}, {block.output(k)});
  }
  return Status::OK;
}

DECLARE_TYPES(toggle_bits) {
  allowIntegerTypes(getOpDescriptor());
}

DESCRIBE_OP(toggle_bits) {
  op.summary("Each input with all its bits inverted.");
  op.inputs("x").outputs("y");
  op.onnx("BitwiseNot").tensorflow("Invert");
}

CUSTOM_OP_IMPL(bits_hamming_distance, 2, 1, true, 0, 0) {
  const NDArray& x = block.input(0);
  if (x.isEmpty()) {
    block.output(0).nullify();
    return Status::OK;
  }

  const NDArray counts =
      kernels::mapped(formula::differingBits, {x, views::pairWith(block.input(1), x)});
  kernels::reduce(kernels::Fold::Sum, counts, AxisSet::all(x.rankOf()), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(bits_hamming_distance) {
  const NDArray& x = block.input(0);
  const NDArray& y = block.input(1);
  requireOneType(x, y);
  require(x.lengthOf() == y.lengthOf(), "x and y must have as many elements, got shapes {} and {}",
          x.dims(), y.dims());
  return block.outputShapes(Shape::scalar(INT64));
}

DECLARE_TYPES(bits_hamming_distance) {
  getOpDescriptor()->setAllowedInputTypes({ALL_INTS})->setAllowedOutputTypes({ALL_INDICES});
}

DESCRIBE_OP(bits_hamming_distance) {
  describeBinary(op, "The number of bits in which x and y differ.").shaped("[]").typed("int64");
}

}  // namespace sd::ops
