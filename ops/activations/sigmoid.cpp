#include "formulas/activations.h"
#include "formulas/sigmoid_activations.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

MAP_OP_IMPL(sigmoid, allowFloats, formula::sigmoid) {
  describeMap(op, "1 / (1 + exp(-x)).");
  op.gradient("sigmoid_bp").onnx("Sigmoid").tensorflow("Sigmoid");
}

MAP_GRADIENT_OP_IMPL(sigmoid_bp, sigmoid, formula::sigmoidGradient);

MAP_OP_IMPL(hardsigmoid, allowFloats, formula::hardSigmoid) {
  describeMap(op, "0.2 * x + 0.5 limited to [0, 1].");
  op.gradient("hardsigmoid_bp");
}

MAP_GRADIENT_OP_IMPL(hardsigmoid_bp, hardsigmoid, formula::hardSigmoidGradient);

MAP_OP_IMPL(logsigmoid, allowFloats, formula::logSigmoid) {
  describeMap(op, "log(sigmoid(x)), without overflow.");
  op.gradient("logsigmoid_bp");
}

DECLARE_SYN(log_sigmoid, logsigmoid);

MAP_GRADIENT_OP_IMPL(logsigmoid_bp, logsigmoid, formula::logSigmoidGradient);

}  // namespace sd::ops
