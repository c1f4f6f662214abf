#include "formulas/rounding.h"
#include "formulas/comparisons.h"
#include "kernels/elementwise/unary.h"
#include "ops/common/dtype_rules.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {

OP_IMPL(Floor, 1, 1, true) {
  kernels::mapRounding(formula::floor, block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_SYN(floor, Floor);

DECLARE_TYPES(Floor) {
  allowArithmeticTypes(getOpDescriptor());
}

DESCRIBE_OP(Floor) {
  describeMap(op, "x rounded down.");
  op.gradient("staircase_bp").onnx("Floor").tensorflow("Floor");
}

OP_IMPL(ceil, 1, 1, true) {
  kernels::mapRounding(formula::ceil, block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(ceil) {
  allowArithmeticTypes(getOpDescriptor());
}

DESCRIBE_OP(ceil) {
  describeMap(op, "x rounded up.");
  op.gradient("staircase_bp").onnx("Ceil").tensorflow("Ceil");
}

OP_IMPL(trunc, 1, 1, true) {
  kernels::mapRounding(formula::trunc, block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(trunc) {
  allowArithmeticTypes(getOpDescriptor());
}

DESCRIBE_OP(trunc) {
  describeMap(op, "x rounded toward zero.");
  op.gradient("staircase_bp");
}

MAP_OP_IMPL(rint, allowFloats, formula::rint) {
  describeMap(op, "The nearest integer; the even one on a tie.");
  op.gradient("staircase_bp").tensorflow("Rint");
}

OP_IMPL(round, 1, 1, true) {
  kernels::mapRounding(formula::rint, block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(round) {
  allowArithmeticTypes(getOpDescriptor());
}

DESCRIBE_OP(round) {
  describeMap(op, "As rint, but it takes integers too.");
  op.gradient("staircase_bp").onnx("Round").tensorflow("Round");
}

OP_IMPL(round_away, 1, 1, true) {
  kernels::mapRounding(formula::roundAway, block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(round_away) {
  allowArithmeticTypes(getOpDescriptor());
}

DESCRIBE_OP(round_away) {
  describeMap(op, "The nearest integer; the one further from zero on a tie.");
  op.gradient("staircase_bp");
}

CONFIGURABLE_OP_IMPL(step, 1, 1, true, -2, 0) {
  const NDArray& x = block.input(0);
  const kernels::Literal cutoff(roundedTo(x.dataType(), block.floatArg(0, 0)));
  kernels::map(formula::less, {cutoff, x}, {block.output(0)}, {}, x.dataType());
  return Status::OK;
}

DECLARE_TYPES(step) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(step) {
  op.summary("1 where x is above the cutoff, else 0.");
  op.input("x").output("y").floatArg("cutoff", 0);
  op.gradient("staircase_bp");
}

OP_IMPL(staircase_bp, 2, 1, true) {
  block.output(0).nullify();
  return Status::OK;
}

DECLARE_TYPES(staircase_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(staircase_bp) {
  op.summary("The gradient of a function that is constant between its jumps: zeros.");
  op.input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
