// The mean and the variance together, at once or by way of sums that can be pooled.
#include "kernels/reducing/moments.h"
#include "kernels/reducing/slice_walk.h"
#include "ops/common/checks.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {
namespace {

AxisSet statisticsAxes(const Context& block) {
  return checkedAxes(givenAxes(block, 1, {}), block.input(0).dims());
}

/// The count of normalize_moments, once the shapes are checked.
NDArray pooledCount(const Context& block) {
  const NDArray& count = block.input(0);
  require(count.lengthOf() == 1, "count must have one element, got shape {}", count.dims());
  requireShapeLike("variance_ss", block.input(2), "mean_ss", block.input(1));
  return views::reshape(count, {});
}

void allowFloatsOnly(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_FLOATS})->setAllowedOutputTypes({ALL_FLOATS});
}

}  // namespace

CUSTOM_OP_IMPL(moments, 1, 2, false, 0, -2) {
  requireFloatOutput(block);
  kernels::moments(block.input(0), Reduction(block).axes, {}, block.output(1), &block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(moments) {
  const NDArray& x = block.input(0);
  const Shape shape(x.dataType(),
                    Reduction(block, 1, x.dims(), block.boolArg(0, false)).resultDims);
  return block.outputShapes(shape, shape);
}

DECLARE_TYPES(moments) {
  allowFloatOutput(getOpDescriptor());
}

DESCRIBE_OP(moments) {
  op.summary("The mean and the variance over the axes.").gradient("moments_bp");
  op.input("x").output("mean").shaped("x without the axes").output("variance").shaped("like mean");
  describeAxes(op).boolArg("keep_dims", false);
}

CUSTOM_OP_IMPL(moments_bp, 3, 1, false, 0, -2) {
  const ReductionGradient r(block, Reduction(block, 3, block.input(0).dims()).axes);
  const NDArray gVariance = spreadOver(block.input(2), r.x.dims(), r.axes);
  const NDArray factor = r.perSlice(formula::meanOfTotal, {gVariance}, {r.sliceLength() / 2});
  const NDArray offset = r.perSlice(formula::meanOfTotal, {r.g}, {r.sliceLength()});
  return r.write(formula::timesDifferencePlus, {r.x, r.measured(statistic::mean), factor, offset});
}

DECLARE_SHAPE_FN(moments_bp) {
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(moments_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(moments_bp) {
  op.summary("The gradient of moments.");
  op.input("x").input("grad_mean").input("grad_variance").output("grad_x");
  describeAxes(op).boolArg("keep_dims", false);
}

CUSTOM_OP_IMPL(sufficient_statistics, 2, 3, false, 0, 0) {
  const NDArray& x = block.input(0);
  const AxisSet axes = statisticsAxes(block);
  const NDArray shift = NDArray::scalar(block.floatArg(0, 0), x.dataType());

  block.output(0).assign(kernels::sliceLength(x, axes));
  kernels::measure({kernels::Fold::Sum, &formula::subtract}, {x, shift}, axes, block.output(1));
  kernels::measure({kernels::Fold::Sum, &formula::squaredDifference}, {x, shift}, axes,
                   block.output(2));
  if (block.numT() > 0) block.output(3).assign(shift);
  return Status::OK;
}

DECLARE_SHAPE_FN(sufficient_statistics) {
  const NDArray& x = block.input(0);
  const Shape scalar = Shape::scalar(x.dataType());
  const Shape sums(x.dataType(), reducedDims(x.dims(), statisticsAxes(block), false));

  ShapeList* shapes = block.outputShapes(scalar, sums, sums);
  if (block.numT() > 0) shapes->push_back(scalar);
  return shapes;
}

DECLARE_TYPES(sufficient_statistics) {
  allowFloatsOnly(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(1, {ALL_INDICES});
}

DESCRIBE_OP(sufficient_statistics) {
  op.summary("The count, and the sums of x - shift and of its square, over the axes.");
  op.input("x").input("axes").indices().optionalFloatArg("shift").gradient(
      "sufficient_statistics_bp");
  op.output("count").shaped("[]").output("mean_ss").shaped("x without the axes");
  op.output("variance_ss").shaped("like mean_ss").optionalOutput("shift_used").shaped("[]");
}

CUSTOM_OP_IMPL(sufficient_statistics_bp, 4, 1, false, 0, 0) {
  const NDArray& x = block.input(0);
  const NDArray& gradX = block.output(0);
  const AxisSet axes = statisticsAxes(block);
  const NDArray shift = NDArray::scalar(block.floatArg(0, 0), x.dataType());
  const NDArray offset = spreadOver(block.input(2), x.dims(), axes);
  const NDArray factor = kernels::mapped(
      formula::scale, {spreadOver(block.input(3), x.dims(), axes)}, {2}, gradX.dataType());
  kernels::map(formula::timesDifferencePlus, {x, shift, factor, offset}, {gradX});
  return Status::OK;
}

DECLARE_SHAPE_FN(sufficient_statistics_bp) {
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(sufficient_statistics_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(sufficient_statistics_bp) {
  op.summary("The gradient of sufficient_statistics.");
  op.input("x").input("axes").indices().input("grad_mean_ss").input("grad_variance_ss");
  op.output("grad_x").optionalFloatArg("shift");
}

CUSTOM_OP_IMPL(normalize_moments, 3, 2, false, 1, 0) {
  kernels::map(formula::momentsOfTotals, {pooledCount(block), block.input(1), block.input(2)},
               {block.output(0), block.output(1)}, {block.floatArg(0)}, block.input(1).dataType());
  return Status::OK;
}

DECLARE_SHAPE_FN(normalize_moments) {
  pooledCount(block);
  return block.outputShapes(block.input(1).shape(), block.input(1).shape());
}

DECLARE_TYPES(normalize_moments) {
  allowFloatsOnly(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(0, {ALL_NUMBERS});
}

DESCRIBE_OP(normalize_moments) {
  op.summary("The mean and the variance that the results of sufficient_statistics stand for.");
  op.input("count").input("mean_ss").input("variance_ss").floatArg("shift");
  op.output("mean").shaped("like mean_ss").output("variance").shaped("like mean_ss");
  op.gradient("normalize_moments_bp");
}

CUSTOM_OP_IMPL(normalize_moments_bp, 5, 3, false, 0, 0) {
  const NDArray& sums = block.input(1);
  const NDArray forCount = NDArray::uninitialized(sums.shape().dense(computeType(sums.dataType())));
  kernels::map(formula::momentsOfTotalsGradient,
               {pooledCount(block), sums, block.input(2), block.input(3), block.input(4)},
               {forCount, block.output(1), block.output(2)}, {}, sums.dataType());
  kernels::reduce(kernels::Fold::Sum, forCount, AxisSet::all(sums.rankOf()), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(normalize_moments_bp) {
  pooledCount(block);
  return block.outputShapes(block.input(0).shape(), block.input(1).shape(), block.input(2).shape());
}

DECLARE_TYPES(normalize_moments_bp) {
  allowFloatsOnly(getOpDescriptor());
}

DESCRIBE_OP(normalize_moments_bp) {
  op.summary("The gradient of normalize_moments.").optionalFloatArg("shift");
  op.input("count").input("mean_ss").input("variance_ss").input("grad_mean").input("grad_variance");
  op.output("grad_count").output("grad_mean_ss").output("grad_variance_ss");
}

}  // namespace sd::ops
