#include "formulas/exp_log.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

MAP_OP_IMPL(exp, allowFloats, formula::exp) {
  describeMap(op, "e to the power x.");
  op.gradient("exp_bp").onnx("Exp").tensorflow("Exp");
}

MAP_GRADIENT_OP_IMPL(exp_bp, exp, formula::expGradient);

MAP_OP_IMPL(expm1, allowFloats, formula::expm1) {
  describeMap(op, "exp(x) - 1, accurate near 0.");
  op.gradient("expm1_bp").tensorflow("Expm1");
}

MAP_GRADIENT_OP_IMPL(expm1_bp, expm1, formula::expGradient);

MAP_OP_IMPL(log, allowFloats, formula::log) {
  describeMap(op, "The natural logarithm.");
  op.gradient("log_bp").onnx("Log").tensorflow("Log");
}

MAP_GRADIENT_OP_IMPL(log_bp, log, formula::logGradient);

MAP_OP_IMPL(Log1p, allowFloats, formula::log1p) {
  describeMap(op, "log(1 + x), accurate near 0.");
  op.gradient("log1p_bp").tensorflow("Log1p");
}

DECLARE_SYN(log1p, Log1p);

MAP_GRADIENT_OP_IMPL(log1p_bp, Log1p, formula::log1pGradient);

BINARY_OP_IMPL(log_base, allowFloats, mapPair<formula::logToBase>) {
  describeBinary(op, "The logarithm of x to the base y.");
  op.gradient("log_base_bp");
}

BINARY_GRADIENT_OP_IMPL(log_base_bp, log_base, gradientsFrom<formula::logToBaseGradients>);

}  // namespace sd::ops
