#include "kernels/moving/copy.h"
#include "ops/common/dtype_rules.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

Status convertInput(Context& block) {
  kernels::copy(block.input(0), block.output(0));
  return Status::OK;
}

void allowConversionTo(OpDescriptor* op, DataType type) {
  op->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})->setAllowedOutputTypes(type);
}

}  // namespace

CUSTOM_OP_IMPL(cast, 1, 1, false, 0, -2) {
  return convertInput(block);
}

DECLARE_SYN(Cast, cast);

DECLARE_SHAPE_FN(cast) {
  require(block.numD() > 0 || block.numI() > 0, "the dtype is missing");
  const DataType type = block.numD() > 0 ? block.dtypeArg(0) : dataTypeFromCode(block.intArg(0));
  require(!isString(type), "numbers cannot be converted to {}", type);
  return block.outputShapes(block.input(0).shape().dense(type));
}

DECLARE_TYPES(cast) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})
      ->setAllowedOutputTypes({ALL_NUMBERS_AND_BOOL});
}

DESCRIBE_OP(cast) {
  op.summary(
      "x converted to the dtype, which may also be given by its code. A supplied "
      "output keeps its own dtype.");
  op.input("x").output("y").optionalIntArg("dtype_code").optionalDtypeArg("dtype");
  op.gradient("cast_bp").onnx("Cast").tensorflow("Cast");
}

OP_IMPL(cast_bp, 2, 1, true) {
  block.output(0).assign(block.input(1));
  return Status::OK;
}

DECLARE_TYPES(cast_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(cast_bp) {
  op.summary("The gradient of a conversion: grad in the dtype of x.");
  op.input("x")
      .input("grad")
      .output("grad_x")
      .optionalIntArg("dtype_code")
      .optionalDtypeArg("dtype");
}

CUSTOM_OP_IMPL(to_double, 1, 1, true, 0, 0) {
  return convertInput(block);
}

DECLARE_SHAPE_FN(to_double) {
  return block.outputShapes(block.input(0).shape().dense(DOUBLE));
}

DECLARE_TYPES(to_double) {
  allowConversionTo(getOpDescriptor(), DOUBLE);
}

DESCRIBE_OP(to_double) {
  describeMap(op, "x converted to float64.");
  op.gradient("cast_bp");
}

CUSTOM_OP_IMPL(to_float32, 1, 1, true, 0, 0) {
  return convertInput(block);
}

DECLARE_SHAPE_FN(to_float32) {
  return block.outputShapes(block.input(0).shape().dense(FLOAT32));
}

DECLARE_TYPES(to_float32) {
  allowConversionTo(getOpDescriptor(), FLOAT32);
}

DESCRIBE_OP(to_float32) {
  describeMap(op, "x converted to float32.");
  op.gradient("cast_bp");
}

CUSTOM_OP_IMPL(to_float16, 1, 1, true, 0, 0) {
  return convertInput(block);
}

DECLARE_SHAPE_FN(to_float16) {
  return block.outputShapes(block.input(0).shape().dense(HALF));
}

DECLARE_TYPES(to_float16) {
  allowConversionTo(getOpDescriptor(), HALF);
}

DESCRIBE_OP(to_float16) {
  describeMap(op, "x converted to float16.");
  op.gradient("cast_bp");
}

CUSTOM_OP_IMPL(to_int32, 1, 1, true, 0, 0) {
  return convertInput(block);
}

DECLARE_SHAPE_FN(to_int32) {
  return block.outputShapes(block.input(0).shape().dense(INT32));
}

DECLARE_TYPES(to_int32) {
  allowConversionTo(getOpDescriptor(), INT32);
}

DESCRIBE_OP(to_int32) {
  describeMap(op, "x converted to int32.");
}

CUSTOM_OP_IMPL(to_int64, 1, 1, true, 0, 0) {
  return convertInput(block);
}

DECLARE_SHAPE_FN(to_int64) {
  return block.outputShapes(block.input(0).shape().dense(INT64));
}

DECLARE_TYPES(to_int64) {
  allowConversionTo(getOpDescriptor(), INT64);
}

DESCRIBE_OP(to_int64) {
  describeMap(op, "x converted to int64.");
}

CUSTOM_OP_IMPL(to_uint32, 1, 1, true, 0, 0) {
  return convertInput(block);
}

DECLARE_SHAPE_FN(to_uint32) {
  return block.outputShapes(block.input(0).shape().dense(UINT32));
}

DECLARE_TYPES(to_uint32) {
  allowConversionTo(getOpDescriptor(), UINT32);
}

DESCRIBE_OP(to_uint32) {
  describeMap(op, "x converted to uint32.");
}

CUSTOM_OP_IMPL(to_uint64, 1, 1, true, 0, 0) {
  return convertInput(block);
}

DECLARE_SHAPE_FN(to_uint64) {
  return block.outputShapes(block.input(0).shape().dense(UINT64));
}

DECLARE_TYPES(to_uint64) {
  allowConversionTo(getOpDescriptor(), UINT64);
}

DESCRIBE_OP(to_uint64) {
  describeMap(op, "x converted to uint64.");
}

}  // namespace sd::ops
