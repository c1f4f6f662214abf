// Counting an array's axes and elements.
#include "ndops/op.h"

namespace sd::ops {

CUSTOM_OP_IMPL(rank, 1, 1, false, 0, 0) {
  block.output(0).assign(block.input(0).rankOf());
  return Status::OK;
}

DECLARE_SHAPE_FN(rank) {
  return block.outputShapes(Shape::scalar(INT32));
}

DECLARE_TYPES(rank) {
  getOpDescriptor()->setAllowedOutputTypes({ALL_NUMBERS});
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
  getOpDescriptor()->setAllowedOutputTypes({ALL_NUMBERS});
}

DESCRIBE_OP(size) {
  op.summary("The number of elements.").input("x").output("size").onnx("Size").tensorflow("Size");
}

}  // namespace sd::ops
