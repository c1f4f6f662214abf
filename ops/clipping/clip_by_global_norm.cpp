#include "kernels/activation.h"
#include "kernels/clip.h"
#include "ndops/op.h"

namespace sd::ops {

CUSTOM_OP_IMPL(clip_by_global_norm, 1, 2, true, 1, 0) {
  const double norm =
      kernels::clipByGlobalNorm(block.inputs(), block.floatArg(0), block.fastpath_out());
  block.output(block.width()).p(0, norm);
  return Status::OK;
}

DECLARE_SHAPE_FN(clip_by_global_norm) {
  const DataType type = block.input(0).dataType();

  ShapeList* shapes = block.outputShapes();
  for (const NDArray* x : block.inputs()) {
    require(x->dataType() == type, "the inputs must have one dtype, got {} and {}", type,
            x->dataType());
    shapes->borrow(x->shape());
  }
  shapes->push_back(Shape::scalar(type));
  return shapes;
}

DECLARE_TYPES(clip_by_global_norm) {
  kernels::allowFloats(getOpDescriptor());
}

DESCRIBE_OP(clip_by_global_norm) {
  op.summary("Scales all inputs by one factor, so that their joint norm is at most clip_norm.");
  op.inputs("x").outputs("y").output("global_norm").floatArg("clip_norm");
}

}  // namespace sd::ops
