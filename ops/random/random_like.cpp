// Samples in the shape of another array.
#include "kernels/random/distributions.h"
#include "ops/random/sampling.h"

namespace sd::ops {
namespace {

ShapeList* shapeOfSamplesLike(Context& block) {
  const Shape& like = block.input(0).shape();
  const DataType type = block.dtypeArg(0, like.dataType());
  require(isFloat(type), "dtype must be a float type, got {}", type);
  return block.outputShapes(like.isShapeless() ? Shape::shapeless(type) : Shape(type, like.dims()));
}

void allowSamplesLike(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL, ALL_STRINGS})
      ->setAllowedOutputTypes({ALL_FLOATS});
}

OpDescription& describeSamplesLike(OpDescription& op, const char* summary) {
  op.summary(summary).input("like").shapeOnly();
  op.output("samples").shaped("like like").typed("by dtype, or like like");
  describeSeed(op);
  return op.optionalDtypeArg("dtype");
}

}  // namespace

CUSTOM_OP_IMPL(random_uniform_like, 1, 1, false, -2, -2) {
  const NDArray& out = block.output(0);
  kernels::fillUniform(takeRepeatableDraws(block, 0, out.lengthOf()), block.floatArg(0, 0),
                       block.floatArg(1, 1), out);
  return Status::OK;
}

DECLARE_SHAPE_FN(random_uniform_like) {
  return shapeOfSamplesLike(block);
}

DECLARE_TYPES(random_uniform_like) {
  allowSamplesLike(getOpDescriptor());
}

DESCRIBE_OP(random_uniform_like) {
  describeSamplesLike(op, "Uniform samples in [min, max), in the shape of another array.");
  op.floatArg("min", 0).floatArg("max", 1).onnx("RandomUniformLike");
}

CUSTOM_OP_IMPL(random_normal_like, 1, 1, false, -2, -2) {
  const NDArray& out = block.output(0);
  kernels::fillNormal(takeRepeatableDraws(block, 0, out.lengthOf()), block.floatArg(0, 0),
                      block.floatArg(1, 1), out);
  return Status::OK;
}

DECLARE_SHAPE_FN(random_normal_like) {
  return shapeOfSamplesLike(block);
}

DECLARE_TYPES(random_normal_like) {
  allowSamplesLike(getOpDescriptor());
}

DESCRIBE_OP(random_normal_like) {
  describeSamplesLike(op, "Samples of a normal distribution, in the shape of another array.");
  op.floatArg("mean", 0).floatArg("stddev", 1).onnx("RandomNormalLike");
}

}  // namespace sd::ops
