// Counting the elements in bins of equal width. NaN is in none.
#include "kernels/reducing/histogram.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {
namespace {

ShapeList* binsShape(Context& block, LongType bins) {
  require(bins >= 1, "num_bins must be at least 1, got {}", bins);
  return block.outputShapes(Shape::vector(INT64, bins));
}

}  // namespace

CUSTOM_OP_IMPL(histogram, 1, 1, false, 0, 1) {
  kernels::histogram(block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(histogram) {
  return binsShape(block, block.intArg(0));
}

DECLARE_TYPES(histogram) {
  allowOutputOf(getOpDescriptor(), {ALL_INTS});
}

DESCRIBE_OP(histogram) {
  op.summary("Counts the elements in equal bins between the smallest and the largest.");
  op.input("x").output("counts").shaped("[num_bins]").typed("int64").intArg("num_bins");
}

CUSTOM_OP_IMPL(histogram_fixed_width, 2, 1, false, 0, 0) {
  kernels::histogram(block.input(0), block.input(1), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(histogram_fixed_width) {
  require(block.input(1).lengthOf() == 2, "range must have two values, got shape {}",
          block.input(1).dims());
  return binsShape(block, block.width() > 2 ? block.input(2).e<LongType>(0) : block.intArg(0, 100));
}

DECLARE_TYPES(histogram_fixed_width) {
  allowOutputOf(getOpDescriptor(), {ALL_INTS});
}

DESCRIBE_OP(histogram_fixed_width) {
  op.summary("Counts the elements in equal bins of a range, and those outside it in the end bins.");
  op.input("x").input("range").about("(low, high)").optionalInput("num_bins_input").indices();
  op.output("counts").shaped("[num_bins]").typed("int64");
  op.intArg("num_bins", 100).tensorflow("HistogramFixedWidth");
}

}  // namespace sd::ops
