#include "formulas/activations.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

MAP_OP_IMPL(selu, allowFloats, formula::selu) {
  describeMap(op, "The scaled exponential linear unit: 1.0507 * elu(x) with alpha = 1.6733.");
  op.gradient("selu_bp").onnx("Selu").tensorflow("Selu");
}

MAP_GRADIENT_OP_IMPL(selu_bp, selu, formula::seluGradient);

}  // namespace sd::ops
