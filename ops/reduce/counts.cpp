// Whether, and how often, elements are zero.
#include "ops/reduce/reduction.h"

namespace sd::ops {

CUSTOM_OP_IMPL(any, -1, 1, false, 0, 0) {
  return runReduction(block, statistic::any);
}

DECLARE_SHAPE_FN(any) {
  return reductionShape(block, BOOL);
}

DECLARE_TYPES(any) {
  allowTestTypes(getOpDescriptor());
}

DESCRIBE_OP(any) {
  describeReduction(op, "Whether some element over the axes is not zero.").tensorflow("Any");
}

CUSTOM_OP_IMPL(all, -1, 1, false, 0, 0) {
  return runReduction(block, statistic::all);
}

DECLARE_SHAPE_FN(all) {
  return reductionShape(block, BOOL);
}

DECLARE_TYPES(all) {
  allowTestTypes(getOpDescriptor());
}

DESCRIBE_OP(all) {
  describeReduction(op, "Whether no element over the axes is zero.").tensorflow("All");
}

CUSTOM_OP_IMPL(count_nonzero, -1, 1, false, 0, 0) {
  return runReduction(block, statistic::nonZeros);
}

DECLARE_SHAPE_FN(count_nonzero) {
  return reductionShape(block, INT64);
}

DECLARE_TYPES(count_nonzero) {
  allowOutputOf(getOpDescriptor(), {INT64});
}

DESCRIBE_OP(count_nonzero) {
  describeReduction(op, "How many elements over the axes are not zero.", "int64");
}

CUSTOM_OP_IMPL(count_zero, -1, 1, false, 0, 0) {
  return runReduction(block, statistic::zeros);
}

DECLARE_SHAPE_FN(count_zero) {
  return reductionShape(block, INT64);
}

DECLARE_TYPES(count_zero) {
  allowOutputOf(getOpDescriptor(), {INT64});
}

DESCRIBE_OP(count_zero) {
  describeReduction(op, "How many elements over the axes are zero.", "int64");
}

CUSTOM_OP_IMPL(zero_fraction, 1, 1, false, 0, 0) {
  const NDArray& x = block.input(0);
  const NDArray zeros = kernels::measured(statistic::zeros, {x}, AxisSet::all(x.rankOf()), INT64);
  block.output(0).assign(zeros.e<double>(0) / static_cast<double>(x.lengthOf()));
  return Status::OK;
}

DECLARE_SHAPE_FN(zero_fraction) {
  return block.outputShapes(Shape::scalar(DOUBLE));
}

DECLARE_TYPES(zero_fraction) {
  allowFloatOutput(getOpDescriptor());
}

DESCRIBE_OP(zero_fraction) {
  op.summary("The share of the elements that are zero.");
  op.input("x").output("y").shaped("[]").typed("float64");
}

}  // namespace sd::ops
