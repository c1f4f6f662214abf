#include "formulas/activations.h"
#include "formulas/sigmoid_activations.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

constexpr MapArg kScales[] = {{"alpha", 1}, {"beta", 1}};

}  // namespace

MAP_OP_IMPL(tanh, allowFloats, formula::tanh) {
  describeMap(op, "The hyperbolic tangent.");
  op.gradient("tanh_bp").onnx("Tanh").tensorflow("Tanh");
}

MAP_GRADIENT_OP_IMPL(tanh_bp, tanh, formula::tanhGradient);

DECLARE_SYN(TanhGrad, tanh_bp);

MAP_OP_IMPL(hardtanh, allowFloats, formula::hardTanh) {
  describeMap(op, "x limited to [-1, 1].");
  op.gradient("hardtanh_bp").onnx("HardTanh").tensorflow("HardTanh");
}

MAP_GRADIENT_OP_IMPL(hardtanh_bp, hardtanh, formula::hardTanhGradient);

MAP_OP_IMPL(rationaltanh, allowFloats, formula::rationalTanh) {
  describeMap(op, "A rational approximation of 1.7159 * tanh(2 * x / 3).");
  op.gradient("rationaltanh_bp");
}

MAP_GRADIENT_OP_IMPL(rationaltanh_bp, rationaltanh, formula::rationalTanhGradient);

MAP_OP_IMPL(rectifiedtanh, allowFloats, formula::rectifiedTanh) {
  describeMap(op, "max(0, tanh(x)).");
  op.gradient("rectifiedtanh_bp");
}

MAP_GRADIENT_OP_IMPL(rectifiedtanh_bp, rectifiedtanh, formula::rectifiedTanhGradient);

MAP_WITH_ARGS_OP_IMPL(scaledtanh, allowFloats, formula::scaledTanh, -2, kScales) {
  describeMap(op, "alpha * tanh(beta * x).", kScales);
  op.gradient("scaledtanh_bp");
}

MAP_WITH_ARGS_GRADIENT_OP_IMPL(scaledtanh_bp, scaledtanh, formula::scaledTanhGradient, -2, kScales);

}  // namespace sd::ops
