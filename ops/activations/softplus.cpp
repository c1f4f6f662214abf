#include "formulas/activations.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

MAP_OP_IMPL(softplus, allowFloats, formula::softplus) {
  describeMap(op, "log(1 + exp(x)), without overflow.");
  op.gradient("softplus_bp").onnx("Softplus").tensorflow("Softplus");
}

MAP_GRADIENT_OP_IMPL(softplus_bp, softplus, formula::softplusGradient);

DECLARE_SYN(SoftplusGrad, softplus_bp);

}  // namespace sd::ops
