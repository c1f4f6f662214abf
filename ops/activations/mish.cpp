#include "formulas/sigmoid_activations.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

MAP_OP_IMPL(mish, allowFloats, formula::mish) {
  describeMap(op, "x * tanh(softplus(x)).");
  op.gradient("mish_bp").onnx("Mish");
}

MAP_GRADIENT_OP_IMPL(mish_bp, mish, formula::mishGradient);

}  // namespace sd::ops
