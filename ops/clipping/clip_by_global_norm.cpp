#include "formulas/arithmetic.h"
#include "formulas/clipping.h"
#include "kernels/elementwise/activation.h"
#include "kernels/reducing/clip.h"
#include "kernels/reducing/reduce.h"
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
  op.gradient("clip_by_global_norm_bp");
}

CUSTOM_OP_IMPL(clip_by_global_norm_bp, 4, 1, false, 1, 0) {
  const int count = block.width() / 2 - 1;
  const auto norm = block.input(2 * count).e<double>(0);
  const bool wasClipped = norm > block.floatArg(0);
  const double factor = wasClipped ? block.floatArg(0) / norm : 1;
  const auto gradOf = [&](int k) {
    return kernels::gradientFor(block.input(k), block.input(count + k));
  };

  // The gradient that reaches the norm: its own, and what comes through the factor.
  auto gradOfNorm = block.input(2 * count + 1).e<double>(0);
  for (int k = 0; k < count; ++k) {
    const NDArray& x = block.input(k);
    const NDArray grad = gradOf(k);
    if (!wasClipped || x.isEmpty()) continue;

    const NDArray dot = kernels::reduced(kernels::Fold::Sum, formula::multiply, {x, grad},
                                         AxisSet::all(x.rankOf()));
    gradOfNorm -= dot.e<double>(0) * factor / norm;
  }

  for (int k = 0; k < count; ++k) {
    kernels::map(formula::weightedPair, {block.input(k), gradOf(k)}, {block.output(k)},
                 {norm == 0 ? 0 : gradOfNorm / norm, factor});
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(clip_by_global_norm_bp) {
  require(block.width() >= 4 && block.width() % 2 == 0,
          "it takes n arrays, their n gradients, the norm and its gradient, got {} inputs",
          block.width());

  ShapeList* shapes = block.outputShapes();
  for (int k = 0; k < block.width() / 2 - 1; ++k) shapes->borrow(block.input(k).shape());
  return shapes;
}

DECLARE_TYPES(clip_by_global_norm_bp) {
  kernels::allowFloats(getOpDescriptor());
}

DESCRIBE_OP(clip_by_global_norm_bp) {
  op.summary("The gradients of clip_by_global_norm.");
  op.inputs("x").inputs("grad_y").input("global_norm").input("grad_global_norm");
  op.outputs("grad_x").floatArg("clip_norm");
}

}  // namespace sd::ops
