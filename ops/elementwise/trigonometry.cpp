#include "formulas/trigonometry.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

MAP_OP_IMPL(sin, allowFloats, formula::sin) {
  describeMap(op, "The sine of x radians.");
  op.gradient("sin_bp").onnx("Sin").tensorflow("Sin");
}

MAP_GRADIENT_OP_IMPL(sin_bp, sin, formula::sinGradient);

MAP_OP_IMPL(cos, allowFloats, formula::cos) {
  describeMap(op, "The cosine of x radians.");
  op.gradient("cos_bp").onnx("Cos").tensorflow("Cos");
}

MAP_GRADIENT_OP_IMPL(cos_bp, cos, formula::cosGradient);

MAP_OP_IMPL(tan, allowFloats, formula::tan) {
  describeMap(op, "The tangent of x radians.");
  op.gradient("tan_bp").onnx("Tan").tensorflow("Tan");
}

MAP_GRADIENT_OP_IMPL(tan_bp, tan, formula::tanGradient);

MAP_OP_IMPL(asin, allowFloats, formula::asin) {
  describeMap(op, "The inverse sine, in radians.");
  op.gradient("asin_bp").onnx("Asin").tensorflow("Asin");
}

DECLARE_SYN(arcsin, asin);

MAP_GRADIENT_OP_IMPL(asin_bp, asin, formula::asinGradient);

MAP_OP_IMPL(acos, allowFloats, formula::acos) {
  describeMap(op, "The inverse cosine, in radians.");
  op.gradient("acos_bp").onnx("Acos").tensorflow("Acos");
}

DECLARE_SYN(arccos, acos);

MAP_GRADIENT_OP_IMPL(acos_bp, acos, formula::acosGradient);

MAP_OP_IMPL(atan, allowFloats, formula::atan) {
  describeMap(op, "The inverse tangent, in radians.");
  op.gradient("atan_bp").onnx("Atan").tensorflow("Atan");
}

DECLARE_SYN(arctan, atan);

MAP_GRADIENT_OP_IMPL(atan_bp, atan, formula::atanGradient);

BINARY_OP_IMPL(tf_atan2, allowArithmeticTypes, kernels::mapRealPair<formula::atan2>) {
  describeBinary(op, "The inverse tangent of x / y in the right quadrant: x is the ordinate.");
  op.gradient("tf_atan2_bp").tensorflow("Atan2");
}

DECLARE_SYN(atan2, tf_atan2);
DECLARE_SYN(arctan2, tf_atan2);

BINARY_GRADIENT_OP_IMPL(tf_atan2_bp, tf_atan2, gradientsFrom<formula::atan2Gradients>);

DECLARE_SYN(atan2_bp, tf_atan2_bp);

}  // namespace sd::ops
