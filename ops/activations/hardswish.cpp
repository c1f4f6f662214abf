#include "formulas/rectifiers.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

MAP_OP_IMPL(hardswish, allowFloats, formula::hardSwish) {
  describeMap(op, "x * relu6(x + 3) / 6.");
  op.gradient("hardswish_bp").onnx("HardSwish");
}

MAP_GRADIENT_OP_IMPL(hardswish_bp, hardswish, formula::hardSwishGradient);

}  // namespace sd::ops
