#include "formulas/activations.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

MAP_OP_IMPL(softsign, allowFloats, formula::softsign) {
  describeMap(op, "x / (1 + |x|).");
  op.gradient("softsign_bp").onnx("Softsign").tensorflow("Softsign");
}

MAP_GRADIENT_OP_IMPL(softsign_bp, softsign, formula::softsignGradient);

DECLARE_SYN(SoftsignGrad, softsign_bp);

}  // namespace sd::ops
