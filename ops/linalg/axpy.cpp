#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/reducing/reduce.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

/// Checks the call. The input that may hold alpha has the number `alphaInput`.
double axpyFactor(const Context& block, int alphaInput) {
  const NDArray& x = block.input(0);
  const NDArray& y = block.input(1);
  requireOneType(x, y);
  requireShapeLike("y", y, "x", x);

  const NDArray* alpha = block.optionalInput(alphaInput);
  if (alpha == nullptr) return block.floatArg(0, 1);

  require(alpha->shape().isScalarLike(), "alpha_input must be a single number, got shape {}",
          alpha->dims());
  return alpha->e<double>(0);
}

}  // namespace

CONFIGURABLE_OP_IMPL(axpy, 2, 1, false, -2, 0) {
  kernels::map(formula::addScaled, {block.input(0), block.input(1)}, {block.output(0)},
               {axpyFactor(block, 2)});
  return Status::OK;
}

DECLARE_TYPES(axpy) {
  allowFloats(getOpDescriptor()->setAliasSafe(true));
}

DESCRIBE_OP(axpy) {
  op.summary("x + alpha * y: unlike in BLAS, it is y that is scaled.");
  op.input("x").operand().input("y").operand().shaped("like x").optionalInput("alpha_input");
  op.output("z").floatArg("alpha", 1).promotes(OpFacts::Promotion::Always).gradient("axpy_bp");
}

CUSTOM_OP_IMPL(axpy_bp, 3, 2, false, -2, 0) {
  const NDArray& g = block.input(2);
  kernels::map(formula::scale, {g}, {block.output(1)}, {axpyFactor(block, 3)});
  block.output(0).assign(g);

  if (block.width() > 3) {
    kernels::reduce(kernels::Fold::Sum, formula::multiply, {g, block.input(1)},
                    AxisSet::all(g.rankOf()), block.output(2));
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(axpy_bp) {
  linalg::requireGradient(block.input(2), block.input(0).shape());

  ShapeList* shapes = block.outputShapes(block.input(0).shape(), block.input(1).shape());
  if (block.width() > 3) shapes->push_back(block.input(3).shape());
  return shapes;
}

DECLARE_TYPES(axpy_bp) {
  getOpDescriptor()->setAllowedInputTypes({ALL_FLOATS})->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(axpy_bp) {
  op.summary("The gradients of axpy.").floatArg("alpha", 1);
  op.input("x").input("y").input("grad").optionalInput("alpha_input");
  op.output("grad_x").output("grad_y").optionalOutput("grad_alpha_input");
}

}  // namespace sd::ops
