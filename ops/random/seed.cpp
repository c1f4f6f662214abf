// Reading and setting the state of the context's generator.
#include "ndops/op.h"

namespace sd::ops {

CUSTOM_OP_IMPL(get_seed, -2, 1, false, 0, 0) {
  block.output(0).assign(block.getRng().rootState());
  return Status::OK;
}

DECLARE_SHAPE_FN(get_seed) {
  return block.outputShapes(Shape::scalar(INT64));
}

DECLARE_TYPES(get_seed) {
  getOpDescriptor()->setAllowedOutputTypes(INT64);
}

DESCRIBE_OP(get_seed) {
  op.summary("The root state of the call's random generator.").output("seed");
}

}  // namespace sd::ops
