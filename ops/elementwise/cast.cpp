#include "kernels/moving/copy.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

void convertElements(const NDArray& x, const NDArray& y, kernels::Constants /*args*/) {
  kernels::copy(x, y);
}

void describeTargetDtype(OpDescription& op) {
  op.optionalIntArg("dtype_code").dtypeCode().about("used if dtype is not given");
  op.optionalDtypeArg("dtype");
}

}  // namespace

CUSTOM_OP_IMPL(cast, 1, 1, false, 0, -2) {
  return mapInput(block, convertElements);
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
  describeMap(op, "x converted to the dtype. A supplied output keeps its own dtype.");
  describeTargetDtype(op.shaped("like x").typed("by dtype"));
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
  describeMapGradient(op, "The gradient of a conversion: grad in the dtype of x.");
  describeTargetDtype(op);
}

MAP_TO_DTYPE_OP_IMPL(to_double, DOUBLE, convertElements, true) {
  describeMap(op, "x converted to float64.").shaped("like x").typed("float64");
  op.gradient("cast_bp");
}

MAP_TO_DTYPE_OP_IMPL(to_float32, FLOAT32, convertElements, true) {
  describeMap(op, "x converted to float32.").shaped("like x").typed("float32");
  op.gradient("cast_bp");
}

MAP_TO_DTYPE_OP_IMPL(to_float16, HALF, convertElements, true) {
  describeMap(op, "x converted to float16.").shaped("like x").typed("float16");
  op.gradient("cast_bp");
}

MAP_TO_DTYPE_OP_IMPL(to_int32, INT32, convertElements, true) {
  describeMap(op, "x converted to int32.").shaped("like x").typed("int32");
}

MAP_TO_DTYPE_OP_IMPL(to_int64, INT64, convertElements, true) {
  describeMap(op, "x converted to int64.").shaped("like x").typed("int64");
}

MAP_TO_DTYPE_OP_IMPL(to_uint32, UINT32, convertElements, true) {
  describeMap(op, "x converted to uint32.").shaped("like x").typed("uint32");
}

MAP_TO_DTYPE_OP_IMPL(to_uint64, UINT64, convertElements, true) {
  describeMap(op, "x converted to uint64.").shaped("like x").typed("uint64");
}

}  // namespace sd::ops
