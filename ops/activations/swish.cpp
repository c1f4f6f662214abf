#include "formulas/sigmoid_activations.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

constexpr MapArg kSwishArgs[] = {{"beta", 1}};

}  // namespace

MAP_WITH_ARGS_OP_IMPL(swish, allowFloats, formula::swish, -2, kSwishArgs) {
  describeMap(op, "x * sigmoid(beta * x).", kSwishArgs);
  op.gradient("swish_bp");
}

DECLARE_SYN(silu, swish);

MAP_WITH_ARGS_GRADIENT_OP_IMPL(swish_bp, swish, formula::swishGradient, -2, kSwishArgs);

DECLARE_SYN(silu_bp, swish_bp);

}  // namespace sd::ops
