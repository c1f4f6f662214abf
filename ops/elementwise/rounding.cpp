#include "formulas/rounding.h"
#include "formulas/comparisons.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

constexpr MapArg kStepArgs[] = {{.name = "cutoff", .defaultValue = 0, .isRounded = true}};

template <const kernels::MapKernel& Kernel>
void roundWith(const NDArray& x, const NDArray& y, kernels::Constants /*args*/) {
  kernels::mapRounding(Kernel, x, y);
}

void stepAtCutoff(const NDArray& x, const NDArray& y, kernels::Constants args) {
  kernels::map(formula::less, {kernels::Literal(args[0]), x}, {y}, {}, x.dataType());
}

}  // namespace

MAP_OP_IMPL(Floor, allowArithmeticTypes, roundWith<formula::floor>) {
  describeMap(op, "x rounded down.");
  op.gradient("staircase_bp").onnx("Floor").tensorflow("Floor");
}

DECLARE_SYN(floor, Floor);

MAP_OP_IMPL(ceil, allowArithmeticTypes, roundWith<formula::ceil>) {
  describeMap(op, "x rounded up.");
  op.gradient("staircase_bp").onnx("Ceil").tensorflow("Ceil");
}

MAP_OP_IMPL(trunc, allowArithmeticTypes, roundWith<formula::trunc>) {
  describeMap(op, "x rounded toward zero.");
  op.gradient("staircase_bp");
}

MAP_OP_IMPL(rint, allowFloats, formula::rint) {
  describeMap(op, "The nearest integer; the even one on a tie.");
  op.gradient("staircase_bp").tensorflow("Rint");
}

MAP_OP_IMPL(round, allowArithmeticTypes, roundWith<formula::rint>) {
  describeMap(op, "As rint, but it takes integers too.");
  op.gradient("staircase_bp").onnx("Round").tensorflow("Round");
}

MAP_OP_IMPL(round_away, allowArithmeticTypes, roundWith<formula::roundAway>) {
  describeMap(op, "The nearest integer; the one further from zero on a tie.");
  op.gradient("staircase_bp");
}

MAP_WITH_ARGS_OP_IMPL(step, allowFloats, stepAtCutoff, -2, kStepArgs) {
  describeMap(op, "1 where x is above the cutoff, else 0.", kStepArgs);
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
  describeMapGradient(op, "The gradient of a function that is constant between its jumps: zeros.");
}

}  // namespace sd::ops
