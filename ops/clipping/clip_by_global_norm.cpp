#include <algorithm>
#include <cmath>
#include <limits>

#include "formulas/arithmetic.h"
#include "formulas/clipping.h"
#include "kernels/elementwise/unary.h"
#include "kernels/reducing/clip.h"
#include "kernels/reducing/reduce.h"
#include "kernels/reducing/rescaling.h"
#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {

CUSTOM_OP_IMPL(clip_by_global_norm, 1, 2, true, 1, 0) {
  const double norm =
      kernels::clipByGlobalNorm(block.inputs(), block.floatArg(0), block.fastpath_out());
  block.output(block.width()).p(0, norm);
  return Status::OK;
}

DECLARE_SHAPE_FN(clip_by_global_norm) {
  ShapeList* shapes = block.outputShapes();
  for (const NDArray* x : block.inputs()) {
    requireOneType(block.input(0), *x);
    shapes->borrow(x->shape());
  }
  shapes->push_back(Shape::scalar(block.input(0).dataType()));
  return shapes;
}

DECLARE_TYPES(clip_by_global_norm) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(clip_by_global_norm) {
  op.summary("Scales all inputs by one factor, so that their joint norm is at most clip_norm.");
  op.inputs("x").outputs("y").shaped("like x").output("global_norm").shaped("[]");
  op.floatArg("clip_norm").gradient("clip_by_global_norm_bp");
}

CUSTOM_OP_IMPL(clip_by_global_norm_bp, 4, 1, false, 1, 0) {
  const int count = block.width() / 2 - 1;
  const auto gradOf = [&](int k) {
    return kernels::gradientFor(block.input(k), block.input(count + k));
  };

  // The forward op's output may have been too narrow for the norm.
  long double norm = block.input(2 * count).e<double>(0);
  if (std::isinf(norm)) norm = kernels::globalNorm(block.inputs().first(count));
  const bool wasClipped = norm > block.floatArg(0);
  const auto factor = static_cast<double>(wasClipped ? block.floatArg(0) / norm : 1);

  // If the norm is far from 1, x is divided by it first, or the factor on x would leave the range.
  const bool needsUnit = norm > 0x1p30 || (norm > 0 && norm < 0x1p-30);
  const auto unit = static_cast<double>(
      needsUnit ? std::min<long double>(norm, std::numeric_limits<double>::max()) : 1);
  const auto normInUnits = static_cast<double>(norm / unit);
  const auto valuesOf = [&](int k) {
    const NDArray& x = block.input(k);
    return needsUnit && !x.isEmpty() ? kernels::inUnits({x}, kernels::Literal(unit)) : x.view();
  };

  // The gradient that reaches the norm: its own, and what comes through the factor.
  auto gradOfNorm = block.input(2 * count + 1).e<double>(0);
  for (int k = 0; k < count; ++k) {
    const NDArray grad = gradOf(k);
    if (!wasClipped || grad.isEmpty()) continue;

    const NDArray dot = kernels::reduced(kernels::Fold::Sum, formula::multiply, {valuesOf(k), grad},
                                         AxisSet::all(grad.rankOf()));
    gradOfNorm -= dot.e<double>(0) * factor / normInUnits;
  }

  for (int k = 0; k < count; ++k) {
    kernels::map(formula::weightedPair, {valuesOf(k), gradOf(k)}, {block.output(k)},
                 {norm == 0 ? 0 : gradOfNorm / normInUnits, factor});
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
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(clip_by_global_norm_bp) {
  op.summary("The gradients of clip_by_global_norm.");
  op.inputs("x").inputs("grad_y").input("global_norm").input("grad_global_norm");
  op.outputs("grad_x").floatArg("clip_norm");
}

}  // namespace sd::ops
