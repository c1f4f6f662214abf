#include "formulas/activations.h"
#include "kernels/elementwise/activation.h"
#include "ndops/op.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(cube, 1, 1, true, 0, 0) {
  return kernels::mapInput(block, formula::cube);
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
  return kernels::mapGradient(block, formula::cubeGradient);
}

DECLARE_TYPES(cube_bp) {
  kernels::allowFloats(getOpDescriptor());
}

DESCRIBE_OP(cube_bp) {
  op.summary("The gradient of cube.");
  op.input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
