#include "formulas/division.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

void allowFlooredRemainderTypes(OpDescriptor* op) {
  allowArithmeticTypes(op);
  op->setAllowedInputTypes(1, {ALL_NUMBERS});
}

}  // namespace

BINARY_OP_IMPL(floormod, allowFlooredRemainderTypes, kernels::flooredRemainder) {
  describeBinary(op, "The exact remainder of x / y, with the sign of y.");
  op.gradient("floormod_bp").tensorflow("FloorMod");
}

DECLARE_SYN(remainder, floormod);

BINARY_GRADIENT_OP_IMPL(floormod_bp, floormod, gradientsFrom<formula::flooredRemainderGradients>);

BINARY_OP_IMPL(mod, allowArithmeticTypes, kernels::modulo) {
  describeBinary(op, "x - floor(x / y) * y, with each step rounded.");
  op.gradient("mod_bp").onnx("Mod");
}

BINARY_GRADIENT_OP_IMPL(mod_bp, mod, gradientsFrom<formula::flooredRemainderGradients>);

BINARY_OP_IMPL(reversemod, allowArithmeticTypes, swapped<kernels::modulo>) {
  describeBinary(op, "mod(y, x).");
  op.gradient("reversemod_bp");
}

BINARY_GRADIENT_OP_IMPL(reversemod_bp, reversemod,
                        swappedGradients<gradientsFrom<formula::flooredRemainderGradients>>);

BINARY_OP_IMPL(fmod, allowNumberTypes, kernels::truncatedRemainder) {
  describeBinary(op, "The exact remainder of x / y, with the sign of x.");
  op.gradient("fmod_bp").tensorflow("TruncateMod");
}

BINARY_GRADIENT_OP_IMPL(fmod_bp, fmod, gradientsFrom<formula::truncatedRemainderGradients>);

BINARY_OP_IMPL(ieee_remainder, allowNumberTypes, kernels::nearestRemainder) {
  describeBinary(op, "x - n * y, where n is the integer nearest to x / y; the even one on a tie.");
  op.gradient("ieee_remainder_bp");
}

BINARY_GRADIENT_OP_IMPL(ieee_remainder_bp, ieee_remainder,
                        gradientsFrom<formula::nearestRemainderGradients>);

}  // namespace sd::ops
