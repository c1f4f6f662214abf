#include "formulas/activations.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

MAP_OP_IMPL(cube, allowArithmeticTypes, formula::cube) {
  describeMap(op, "x * x * x; integers wrap.");
  op.gradient("cube_bp");
}

MAP_GRADIENT_OP_IMPL(cube_bp, cube, formula::cubeGradient);

}  // namespace sd::ops
