#include "formulas/rectifiers.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

constexpr MapArg kCeluArgs[] = {{"alpha", 1}};

}  // namespace

MAP_WITH_ARGS_OP_IMPL(celu, allowFloats, formula::celu, -2, kCeluArgs) {
  describeMap(op, "x where it is not negative, else alpha * (exp(x / alpha) - 1).", kCeluArgs);
  op.gradient("celu_bp").onnx("Celu");
}

MAP_WITH_ARGS_GRADIENT_OP_IMPL(celu_bp, celu, formula::celuGradient, -2, kCeluArgs);

}  // namespace sd::ops
