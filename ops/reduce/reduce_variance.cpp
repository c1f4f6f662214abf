// The variance and the standard deviation.
#include "kernels/reducing/moments.h"
#include "kernels/reducing/rescaling.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {
namespace {

bool isBiasCorrected(const Context& block) {
  return block.numB() > 0 ? block.boolArg(1, false) : block.floatArg(1, 0) != 0;
}

Status measureSpread(const Context& block, bool isRooted) {
  requireFloatOutput(block);
  kernels::moments(block.input(0), Reduction(block).axes, {isBiasCorrected(block), isRooted},
                   block.output(0));
  return Status::OK;
}

Status spreadGradient(const Context& block, bool isRooted) {
  const ReductionGradient r(block);
  const bool isCorrected = isBiasCorrected(block);
  const NDArray mean = NDArray::uninitialized(Shape(r.type, r.g.dims()));
  const NDArray spread = mean.ulike();
  kernels::moments(r.x, r.axes, {isCorrected, isRooted}, spread, &mean);

  // The standard deviation has the same slopes in any units.
  NDArray x = r.x.view();
  if (isRooted && kernels::areNearLimits(spread)) {
    if (const auto units = kernels::exactUnitsIfNeeded(r.x, r.axes)) {
      x = kernels::inUnits({r.x}, *units);
      kernels::moments(x, r.axes, {isCorrected, isRooted}, spread, &mean);
    }
  }

  const double divisor = r.sliceLength() - (isCorrected ? 1 : 0);
  const NDArray factor = r.perSlice(formula::scale, {r.g}, {(isRooted ? 1 : 2) / divisor});
  if (isRooted) kernels::map(formula::quotient, {factor, spread}, {factor});
  return r.write(formula::timesDifference, {x, mean, factor});
}

OpDescription& describeCorrection(OpDescription& op) {
  return op.boolArg("bias_corrected", false).about("divides by n - 1 instead of n");
}

}  // namespace

CUSTOM_OP_IMPL(reduce_variance, -1, 1, false, 0, 0) {
  return measureSpread(block, /*isRooted=*/false);
}

DECLARE_SHAPE_FN(reduce_variance) {
  return reductionShape(block);
}

DECLARE_TYPES(reduce_variance) {
  allowFloatOutput(getOpDescriptor());
}

DESCRIBE_OP(reduce_variance) {
  describeReduction(op, "The variance over the axes.");
  describeCorrection(op).gradient("reduce_variance_bp");
}

CUSTOM_OP_IMPL(reduce_variance_bp, -1, 1, false, 0, 0) {
  return spreadGradient(block, /*isRooted=*/false);
}

DECLARE_SHAPE_FN(reduce_variance_bp) {
  return reductionGradientShape(block);
}

DECLARE_TYPES(reduce_variance_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_variance_bp) {
  describeReductionGradient(op, "The gradient of reduce_variance.");
  describeCorrection(op);
}

CUSTOM_OP_IMPL(reduce_stdev, -1, 1, false, 0, 0) {
  return measureSpread(block, /*isRooted=*/true);
}

DECLARE_SHAPE_FN(reduce_stdev) {
  return reductionShape(block);
}

DECLARE_TYPES(reduce_stdev) {
  allowFloatOutput(getOpDescriptor());
}

DESCRIBE_OP(reduce_stdev) {
  describeReduction(op, "The standard deviation over the axes.");
  describeCorrection(op).gradient("reduce_stdev_bp");
}

CUSTOM_OP_IMPL(reduce_stdev_bp, -1, 1, false, 0, 0) {
  return spreadGradient(block, /*isRooted=*/true);
}

DECLARE_SHAPE_FN(reduce_stdev_bp) {
  return reductionGradientShape(block);
}

DECLARE_TYPES(reduce_stdev_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_stdev_bp) {
  describeReductionGradient(op, "The gradient of reduce_stdev.");
  describeCorrection(op);
}

}  // namespace sd::ops
