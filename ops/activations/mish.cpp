#include "formulas/gates.h"
#include "kernels/elementwise/map_ops.h"
#include "ndops/op.h"

namespace sd::ops {

MAP_OP_IMPL(mish, kernels::allowFloats, formula::mish) {
  kernels::describeMap(op, "x * tanh(softplus(x)).");
  op.gradient("mish_bp").onnx("Mish");
}

MAP_GRADIENT_OP_IMPL(mish_bp, mish, formula::mishGradient);

}  // namespace sd::ops
