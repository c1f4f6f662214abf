// Counting an array's axes and elements.
#include "ops/shape/family.h"

namespace sd::ops {

CUSTOM_OP_IMPL(rank, 1, 1, false, 0, 0) {
  block.output(0).assign(block.input(0).rankOf());
  return Status::OK;
}

DECLARE_SHAPE_FN(rank) {
  return block.outputShapes(Shape::scalar(INT32));
}

DECLARE_TYPES(rank) {
  shapes::measuresAnyType(getOpDescriptor());
}

DESCRIBE_OP(rank) {
  op.summary("The number of axes.").input("x").output("rank").tensorflow("Rank");
}

CUSTOM_OP_IMPL(size, 1, 1, false, 0, 0) {
  block.output(0).assign(block.input(0).lengthOf());
  return Status::OK;
}

DECLARE_SHAPE_FN(size) {
  return block.outputShapes(Shape::scalar(INT64));
}

DECLARE_TYPES(size) {
  shapes::measuresAnyType(getOpDescriptor());
}

DESCRIBE_OP(size) {
  op.summary("The number of elements.").input("x").output("size").onnx("Size").tensorflow("Size");
}

CUSTOM_OP_IMPL(size_at, 1, 1, false, 0, 1) {
  const NDArray& x = block.input(0);
  block.output(0).assign(x.dims()[normalizeAxis(block.intArg(0), x.rankOf())]);
  return Status::OK;
}

DECLARE_SHAPE_FN(size_at) {
  normalizeAxis(block.intArg(0), inputShape->shape(0).rank());
  return block.outputShapes(Shape::scalar(INT64));
}

DECLARE_TYPES(size_at) {
  shapes::measuresAnyType(getOpDescriptor());
}

DESCRIBE_OP(size_at) {
  op.summary("The size of one axis.").input("x").output("size").intArg("axis");
}

}  // namespace sd::ops
