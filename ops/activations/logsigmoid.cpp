#include "formulas/gates.h"
#include "kernels/elementwise/map_ops.h"
#include "ndops/op.h"

namespace sd::ops {

MAP_OP_IMPL(logsigmoid, kernels::allowFloats, formula::logSigmoid) {
  kernels::describeMap(op, "log(sigmoid(x)), without overflow.");
  op.gradient("logsigmoid_bp");
}

DECLARE_SYN(log_sigmoid, logsigmoid);

MAP_GRADIENT_OP_IMPL(logsigmoid_bp, logsigmoid, formula::logSigmoidGradient);

}  // namespace sd::ops
