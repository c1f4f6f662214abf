#include "formulas/activations.h"
#include "ndops/op.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(cube, 1, 1, true, 0, 0) {
  return mapInput(block, formula::cube);
}

DECLARE_TYPES(cube) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})->setSameMode(true);
}

DESCRIBE_OP(cube) {
  op.summary("x * x * x; integers wrap.");
  op.input("x").output("y");
  op.gradient("cube_bp");
}

CONFIGURABLE_OP_IMPL(cube_bp, 2, 1, true, 0, 0) {
  return mapGradient(block, formula::cubeGradient);
}

DECLARE_TYPES(cube_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(cube_bp) {
  op.summary("The gradient of cube.");
  op.input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
