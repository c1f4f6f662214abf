#include "formulas/arithmetic.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

constexpr MapArg kAffineArgs[] = {{"scale", 1}, {"offset", 0}};

void oneMinus(const NDArray& x, const NDArray& y, kernels::Constants /*args*/) {
  kernels::oneMinus(x, y);
}

void affineGradient(const NDArray& /*x*/, const NDArray& grad, const NDArray& gradX,
                    kernels::Constants args) {
  kernels::map(formula::scale, {grad}, {gradX}, {args[0]});
}

}  // namespace

MAP_OP_IMPL(one_minus, allowNumberTypes, oneMinus) {
  describeMap(op, "1 - x.");
  op.gradient("negative_bp");
}

MAP_OP_IMPL(times_one_minus, allowNumberTypes, formula::timesOneMinus) {
  describeMap(op, "x * (1 - x).");
  op.gradient("times_one_minus_bp");
}

MAP_GRADIENT_OP_IMPL(times_one_minus_bp, times_one_minus, formula::timesOneMinusGradient);

MAP_WITH_ARGS_OP_IMPL(affine, allowFloats, formula::affine, -2, kAffineArgs) {
  describeMap(op, "scale * x + offset.", kAffineArgs);
  op.gradient("affine_bp");
}

MAP_WITH_ARGS_GRADIENT_OP_IMPL(affine_bp, affine, affineGradient, -2, kAffineArgs);

}  // namespace sd::ops
