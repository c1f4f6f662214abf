#include "formulas/erf.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

MAP_OP_IMPL(erf, allowFloats, formula::erf) {
  describeMap(op, "The error function.");
  op.gradient("erf_bp").onnx("Erf").tensorflow("Erf");
}

MAP_GRADIENT_OP_IMPL(erf_bp, erf, formula::erfGradient);

MAP_OP_IMPL(erfc, allowFloats, formula::erfc) {
  describeMap(op, "1 - erf(x), accurate for a large x.");
  op.gradient("erfc_bp").tensorflow("Erfc");
}

MAP_GRADIENT_OP_IMPL(erfc_bp, erfc, formula::erfcGradient);

}  // namespace sd::ops
