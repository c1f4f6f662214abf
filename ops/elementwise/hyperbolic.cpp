#include "formulas/trigonometry.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

MAP_OP_IMPL(sinh, allowFloats, formula::sinh) {
  describeMap(op, "The hyperbolic sine.");
  op.gradient("sinh_bp").onnx("Sinh").tensorflow("Sinh");
}

MAP_GRADIENT_OP_IMPL(sinh_bp, sinh, formula::sinhGradient);

MAP_OP_IMPL(cosh, allowFloats, formula::cosh) {
  describeMap(op, "The hyperbolic cosine.");
  op.gradient("cosh_bp").onnx("Cosh").tensorflow("Cosh");
}

MAP_GRADIENT_OP_IMPL(cosh_bp, cosh, formula::coshGradient);

MAP_OP_IMPL(asinh, allowFloats, formula::asinh) {
  describeMap(op, "The inverse hyperbolic sine.");
  op.gradient("asinh_bp").onnx("Asinh").tensorflow("Asinh");
}

DECLARE_SYN(arcsinh, asinh);

MAP_GRADIENT_OP_IMPL(asinh_bp, asinh, formula::asinhGradient);

MAP_OP_IMPL(acosh, allowFloats, formula::acosh) {
  describeMap(op, "The inverse hyperbolic cosine.");
  op.gradient("acosh_bp").onnx("Acosh").tensorflow("Acosh");
}

DECLARE_SYN(arccosh, acosh);

MAP_GRADIENT_OP_IMPL(acosh_bp, acosh, formula::acoshGradient);

MAP_OP_IMPL(atanh, allowFloats, formula::atanh) {
  describeMap(op, "The inverse hyperbolic tangent.");
  op.gradient("atanh_bp").onnx("Atanh").tensorflow("Atanh");
}

DECLARE_SYN(arctanh, atanh);

MAP_GRADIENT_OP_IMPL(atanh_bp, atanh, formula::atanhGradient);

}  // namespace sd::ops
