#include "formulas/activations.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

constexpr MapArg kEluArgs[] = {{.name = "alpha", .defaultValue = 1, .isRounded = true}};

}  // namespace

MAP_WITH_ARGS_OP_IMPL(elu, allowFloats, formula::elu, -2, kEluArgs) {
  describeMap(op, "x where it is not negative, else alpha * (exp(x) - 1).", kEluArgs);
  op.gradient("elu_bp").tensorflow("Elu");
}

MAP_WITH_ARGS_GRADIENT_OP_IMPL(elu_bp, elu, formula::eluGradient, -2, kEluArgs);

}  // namespace sd::ops
