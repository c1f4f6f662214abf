// Arrays of one value.
#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"
#include "ops/common/dtype_rules.h"
#include "ops/shape/outputs.h"

namespace sd::ops {
namespace {

struct FillValue {
  explicit FillValue(const Context& block) {
    if (block.width() > 1) {
      value = block.input(1).view();
      require(value.lengthOf() == 1, "value must be a single value, got shape {}", value.dims());
      naturalType = value.dataType();
    } else if (block.numT() > 0) {
      value = NDArray::scalar(block.floatArg(0));
      naturalType = block.dataType();
    } else if (block.numI() > 0) {
      value = NDArray::scalar(block.intArg(0));
      naturalType = INT32;
    } else {
      require(block.numB() > 0, "a value is needed, as input 1 or as an argument");
      value = NDArray::scalar(block.boolArg(0));
      naturalType = BOOL;
    }
  }

  NDArray value;
  DataType naturalType;
};

void describeFillValue(OpDescription& op) {
  op.optionalInput("value");
  op.optionalFloatArg("float_value").optionalIntArg("int_value").optionalBoolArg("bool_value");
}

ShapeList* shapeOfConstantLike(Context& block, const Shape& x) {
  const DataType type = shapes::fixedWidthType(block.dtypeArg(0, x.dataType()));
  return block.outputShapes(Shape(type, x.dims(), x.order()));
}

OpDescription& describeConstantLike(OpDescription& op, const char* summary) {
  op.summary(summary).input("x").shapeOnly();
  op.output("y").shaped("like x").typed("given by dtype, or like x");
  return op.optionalDtypeArg("dtype");
}

}  // namespace

CUSTOM_OP_IMPL(fill, 1, 1, false, -2, 0) {
  block.output(0).assign(FillValue(block).value);
  return Status::OK;
}

DECLARE_SHAPE_FN(fill) {
  return block.outputShapes(Shape(FillValue(block).naturalType, kernels::readDims(block.input(0))));
}

DECLARE_TYPES(fill) {
  shapes::allowAnyOutput(getOpDescriptor(), {ALL_NUMBERS_AND_BOOL});
  getOpDescriptor()->setAllowedInputTypes(0, {ALL_INTS});
}

DESCRIBE_OP(fill) {
  op.summary("An array of a shape that holds one value everywhere.");
  op.input("shape").indices().output("y").shaped("given by shape");
  op.typed("that of value, or else float32, int32 or bool by the argument");
  describeFillValue(op.gradient("fill_bp").tensorflow("Fill"));
}

CONFIGURABLE_OP_IMPL(fill_as, 1, 1, true, 0, 0) {
  block.output(0).assign(FillValue(block).value);
  return Status::OK;
}

DECLARE_SYN(filllike, fill_as);
DECLARE_SYN(fill_like, fill_as);

DECLARE_TYPES(fill_as) {
  allowArithmeticTypes(getOpDescriptor());
}

DESCRIBE_OP(fill_as) {
  op.summary("An array with the shape and dtype of x that holds one value everywhere.");
  describeFillValue(op.input("x").shapeOnly().output("y").gradient("fill_bp"));
}

CUSTOM_OP_IMPL(fill_bp, 1, 1, false, 0, 0) {
  const NDArray& grad = block.input(0);
  kernels::reduce(kernels::Fold::Sum, grad, AxisSet::all(grad.rankOf()), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(fill_bp) {
  if (block.width() == 1) return block.outputShapes(Shape::scalar(block.input(0).dataType()));
  return block.outputShapes(FillValue(block).value.shape());
}

DECLARE_TYPES(fill_bp) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})->setAllowedOutputTypes(INHERIT);
}

DESCRIBE_OP(fill_bp) {
  op.summary("The gradient of fill and fill_as with respect to the value: the sum of grad.");
  op.output("grad_value").shaped("like value, or else []").typed("like value, or else grad");
  describeFillValue(op.input("grad"));
}

CUSTOM_OP_IMPL(zeros_as, 1, 1, false, 0, 0) {
  block.output(0).nullify();
  return Status::OK;
}

DECLARE_SYN(zeroslike, zeros_as);
DECLARE_SYN(zeros_like, zeros_as);

DECLARE_SHAPE_FN(zeros_as) {
  return shapeOfConstantLike(block, inputShape->shape(0));
}

DECLARE_TYPES(zeros_as) {
  getOpDescriptor()->setAllowedOutputTypes({ALL_NUMBERS_AND_BOOL})->setAliasSafe(true);
}

DESCRIBE_OP(zeros_as) {
  describeConstantLike(op, "Zeros in the shape of x.").tensorflow("ZerosLike");
}

CUSTOM_OP_IMPL(ones_as, 1, 1, false, 0, 0) {
  block.output(0).assign(1);
  return Status::OK;
}

DECLARE_SHAPE_FN(ones_as) {
  return shapeOfConstantLike(block, inputShape->shape(0));
}

DECLARE_TYPES(ones_as) {
  getOpDescriptor()->setAllowedOutputTypes({ALL_NUMBERS_AND_BOOL})->setAliasSafe(true);
}

DESCRIBE_OP(ones_as) {
  describeConstantLike(op, "Ones in the shape of x.").tensorflow("OnesLike");
}

CUSTOM_OP_IMPL(create, 1, 1, false, 0, 1) {
  // Whatever `initialize` says: memory from the pool may hold what another call left there.
  block.output(0).nullify();
  return Status::OK;
}

DECLARE_SHAPE_FN(create) {
  const LongType layout = block.intArg(0);
  require(layout == 'c' || layout == 'f', "order must be 99 (c) or 102 (f), got {}", layout);

  const DataType type = shapes::fixedWidthType(dataTypeFromCode(block.intArg(1)));
  const Dims dims = kernels::readDims(block.input(0));
  return block.outputShapes(Shape(type, dims, static_cast<char>(layout)));
}

DECLARE_TYPES(create) {
  shapes::allowAnyOutput(getOpDescriptor(), {ALL_INTS});
}

DESCRIBE_OP(create) {
  op.summary("Zeros of a shape, an order and a dtype.").tensorflow("Empty");
  op.input("shape").indices().output("y").shaped("given by shape").typed("given by dtype_code");
  op.intArg("order").about("99 for row-major, 102 for column-major");
  op.intArg("dtype_code").dtypeCode().boolArg("initialize", true).about("has no effect");
}

}  // namespace sd::ops
