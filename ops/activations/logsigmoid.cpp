#include "formulas/sigmoid_activations.h"
#include "ndops/op.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

MAP_OP_IMPL(logsigmoid, allowFloats, formula::logSigmoid) {
  describeMap(op, "log(sigmoid(x)), without overflow.");
  op.gradient("logsigmoid_bp");
}

DECLARE_SYN(log_sigmoid, logsigmoid);

MAP_GRADIENT_OP_IMPL(logsigmoid_bp, logsigmoid, formula::logSigmoidGradient);

}  // namespace sd::ops
