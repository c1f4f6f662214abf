#include "ops/reduce/reduction.h"

namespace sd::ops {
namespace {

/// log Σeˣ is shift + log(sum), and neither part overflows.
struct ShiftedSum {
  ShiftedSum(const NDArray& x, AxisSet axes, DataType type)
      : shift(kernels::mapped(formula::shiftForExp,
                              {kernels::measured(statistic::max, {x}, axes, type)})),
        sum(kernels::measured({kernels::Fold::Sum, &formula::expOfDifference}, {x, shift}, axes,
                              type)) {}

  NDArray shift;
  NDArray sum;
};

}  // namespace

void logSumExp(const NDArray& x, AxisSet axes, const NDArray& y) {
  const ShiftedSum parts(x, axes, y.dataType());
  kernels::map(formula::log, {parts.sum}, {parts.sum});
  kernels::map(formula::add, {parts.sum, parts.shift}, {parts.sum});
  y.assign(parts.sum);
}

CUSTOM_OP_IMPL(reduce_logsumexp, -1, 1, false, 0, -2) {
  requireFloatOutput(block);
  logSumExp(block.input(0), Reduction(block).axes, block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(reduce_logsumexp) {
  const NDArray& x = block.input(0);
  const Reduction reduction(block, 1, x.dims(), block.floatArg(0, 0) != 0);
  return block.outputShapes(Shape(x.dataType(), reduction.resultDims, x.ordering()));
}

DECLARE_TYPES(reduce_logsumexp) {
  allowFloatOutput(getOpDescriptor());
}

DESCRIBE_OP(reduce_logsumexp) {
  op.summary("The logarithm of the sum of exponentials over the axes.");
  describeAxes(op.input("x").output("y").shaped("x without the axes")).floatArg("keep_dims", 0);
  op.gradient("reduce_logsumexp_bp").onnx("ReduceLogSumExp");
}

Status differentiateLogSumExp(const ReductionGradient& r) {
  const ShiftedSum parts(r.x, r.axes, r.type);
  const NDArray factor = r.perSlice(formula::quotient, {r.g, parts.sum});
  return r.write(formula::logSumExpGradient, {r.x, parts.shift, factor});
}

CUSTOM_OP_IMPL(reduce_logsumexp_bp, 2, 1, false, 0, -2) {
  return differentiateLogSumExp(ReductionGradient(block));
}

DECLARE_SHAPE_FN(reduce_logsumexp_bp) {
  return reductionGradientShape(block);
}

DECLARE_TYPES(reduce_logsumexp_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_logsumexp_bp) {
  op.summary("The gradient of reduce_logsumexp.");
  describeAxes(op.input("x").input("grad").output("grad_x")).floatArg("keep_dims", 0);
}

}  // namespace sd::ops
