// Products and distances between the slices of two arrays. These are broadcast to each other, so
// [n, 1, d] against [m, d] over the last axis compares all pairs of rows.
#include "kernels/reducing/distances.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {
namespace {

using kernels::Metric;

Dims commonDims(const Context& block) {
  const NDArray& x = block.input(0);
  const NDArray& y = block.input(1);
  require(x.shape().isShapeless() == y.shape().isShapeless(),
          "only one of x and y is the rank-0 empty array");
  return broadcastDims(x.dims(), y.dims());
}

Status compare(const Context& block, Metric metric, double epsilon = 0) {
  const AxisSet axes = Reduction(block, 2, commonDims(block)).axes;
  kernels::compareSlices(metric, block.input(0), block.input(1), axes, block.output(0), epsilon);
  return Status::OK;
}

ShapeList* comparisonShape(Context& block) {
  const Reduction reduction(block, 2, commonDims(block));
  return block.outputShapes(Shape(block.input(0).dataType(), reduction.resultDims));
}

/// As for every reduction, a gradient of one element means that everything was reduced.
AxisSet comparedAxes(const Context& block, DimSpan dims) {
  const NDArray& grad = block.input(2);
  const AxisSet axes =
      grad.lengthOf() == 1 ? AxisSet::all(dims.size()) : Reduction(block, 3, dims).axes;
  requireOnePerSlice(grad, dims, axes);
  return axes;
}

Status comparisonGradient(const Context& block, Metric metric) {
  const Dims dims = commonDims(block);
  const AxisSet axes = comparedAxes(block, dims);
  const NDArray g = spreadOver(block.input(2), dims, axes);
  for (const int k : {0, 1}) {
    kernels::compareSlicesGradient(metric, block.input(k), block.input(1 - k), g, axes,
                                   block.output(k));
  }
  return Status::OK;
}

ShapeList* comparisonGradientShapes(Context& block) {
  comparedAxes(block, commonDims(block));
  return block.outputShapes(block.input(0).shape(), block.input(1).shape());
}

void allowComparisonGradientTypes(OpDescriptor* op) {
  allowGradientTypes(op);
  op->setAllowedInputTypes(1, {ALL_FLOATS});
}

void describeComparison(OpDescription& op, const char* summary) {
  op.summary(summary).input("x").input("y").optionalInput("axes_input").output("z");
  op.intArgs("axes").boolArg("keep_dims", false);
}

void describeComparisonGradient(OpDescription& op, const char* summary) {
  op.summary(summary).input("x").input("y").input("grad").optionalInput("axes_input");
  op.output("grad_x").output("grad_y").intArgs("axes").boolArg("keep_dims", false);
}

}  // namespace

CUSTOM_OP_IMPL(reduce_dot, 2, 1, false, 0, 0) {
  return compare(block, Metric::Dot);
}

DECLARE_SHAPE_FN(reduce_dot) {
  return comparisonShape(block);
}

DECLARE_TYPES(reduce_dot) {
  allowExactTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_dot) {
  describeComparison(op, "The sum of x y over the axes.");
  op.gradient("reduce_dot_bp");
}

CUSTOM_OP_IMPL(reduce_dot_bp, -1, 2, false, 0, 0) {
  return comparisonGradient(block, Metric::Dot);
}

DECLARE_SHAPE_FN(reduce_dot_bp) {
  return comparisonGradientShapes(block);
}

DECLARE_TYPES(reduce_dot_bp) {
  allowComparisonGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(reduce_dot_bp) {
  describeComparisonGradient(op, "The gradient of reduce_dot.");
}

CUSTOM_OP_IMPL(manhattan_distance, 2, 1, false, 0, 0) {
  requireFloatOutput(block);
  return compare(block, Metric::Manhattan);
}

DECLARE_SHAPE_FN(manhattan_distance) {
  return comparisonShape(block);
}

DECLARE_TYPES(manhattan_distance) {
  allowFloatOutput(getOpDescriptor());
}

DESCRIBE_OP(manhattan_distance) {
  describeComparison(op, "The sum of |x - y| over the axes.");
  op.gradient("manhattan_distance_bp");
}

CUSTOM_OP_IMPL(manhattan_distance_bp, -1, 2, false, 0, 0) {
  return comparisonGradient(block, Metric::Manhattan);
}

DECLARE_SHAPE_FN(manhattan_distance_bp) {
  return comparisonGradientShapes(block);
}

DECLARE_TYPES(manhattan_distance_bp) {
  allowComparisonGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(manhattan_distance_bp) {
  describeComparisonGradient(op, "The gradient of manhattan_distance.");
}

CUSTOM_OP_IMPL(euclidean_distance, 2, 1, false, 0, 0) {
  requireFloatOutput(block);
  return compare(block, Metric::Euclidean);
}

DECLARE_SHAPE_FN(euclidean_distance) {
  return comparisonShape(block);
}

DECLARE_TYPES(euclidean_distance) {
  allowFloatOutput(getOpDescriptor());
}

DESCRIBE_OP(euclidean_distance) {
  describeComparison(op, "The Euclidean norm of x - y over the axes.");
  op.gradient("euclidean_distance_bp");
}

CUSTOM_OP_IMPL(euclidean_distance_bp, -1, 2, false, 0, 0) {
  return comparisonGradient(block, Metric::Euclidean);
}

DECLARE_SHAPE_FN(euclidean_distance_bp) {
  return comparisonGradientShapes(block);
}

DECLARE_TYPES(euclidean_distance_bp) {
  allowComparisonGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(euclidean_distance_bp) {
  describeComparisonGradient(op, "The gradient of euclidean_distance.");
}

CUSTOM_OP_IMPL(cosine_similarity, 2, 1, false, 0, 0) {
  requireFloatOutput(block);
  return compare(block, Metric::CosineSimilarity);
}

DECLARE_SHAPE_FN(cosine_similarity) {
  return comparisonShape(block);
}

DECLARE_TYPES(cosine_similarity) {
  allowFloatOutput(getOpDescriptor());
}

DESCRIBE_OP(cosine_similarity) {
  describeComparison(op, "The cosine of the angle between x and y over the axes.");
  op.gradient("cosine_similarity_bp");
}

CUSTOM_OP_IMPL(cosine_similarity_bp, -1, 2, false, 0, 0) {
  return comparisonGradient(block, Metric::CosineSimilarity);
}

DECLARE_SHAPE_FN(cosine_similarity_bp) {
  return comparisonGradientShapes(block);
}

DECLARE_TYPES(cosine_similarity_bp) {
  allowComparisonGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(cosine_similarity_bp) {
  describeComparisonGradient(op, "The gradient of cosine_similarity.");
}

CUSTOM_OP_IMPL(cosine_distance, 2, 1, false, 0, 0) {
  requireFloatOutput(block);
  return compare(block, Metric::CosineDistance);
}

DECLARE_SHAPE_FN(cosine_distance) {
  return comparisonShape(block);
}

DECLARE_TYPES(cosine_distance) {
  allowFloatOutput(getOpDescriptor());
}

DESCRIBE_OP(cosine_distance) {
  describeComparison(op, "One minus cosine_similarity.");
  op.gradient("cosine_distance_bp");
}

CUSTOM_OP_IMPL(cosine_distance_bp, -1, 2, false, 0, 0) {
  return comparisonGradient(block, Metric::CosineDistance);
}

DECLARE_SHAPE_FN(cosine_distance_bp) {
  return comparisonGradientShapes(block);
}

DECLARE_TYPES(cosine_distance_bp) {
  allowComparisonGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(cosine_distance_bp) {
  describeComparisonGradient(op, "The gradient of cosine_distance.");
}

CUSTOM_OP_IMPL(jaccard_distance, 2, 1, false, 0, 0) {
  requireFloatOutput(block);
  return compare(block, Metric::Jaccard);
}

DECLARE_SHAPE_FN(jaccard_distance) {
  return comparisonShape(block);
}

DECLARE_TYPES(jaccard_distance) {
  allowFloatOutput(getOpDescriptor());
}

DESCRIBE_OP(jaccard_distance) {
  describeComparison(op, "One minus the sum of min(x, y) over that of max(x, y).");
  op.gradient("jaccard_distance_bp");
}

CUSTOM_OP_IMPL(jaccard_distance_bp, -1, 2, false, 0, 0) {
  return comparisonGradient(block, Metric::Jaccard);
}

DECLARE_SHAPE_FN(jaccard_distance_bp) {
  return comparisonGradientShapes(block);
}

DECLARE_TYPES(jaccard_distance_bp) {
  allowComparisonGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(jaccard_distance_bp) {
  describeComparisonGradient(op, "The gradient of jaccard_distance.");
}

CUSTOM_OP_IMPL(hamming_distance, 2, 1, false, 0, 0) {
  requireFloatOutput(block);
  return compare(block, Metric::Hamming);
}

DECLARE_SHAPE_FN(hamming_distance) {
  return comparisonShape(block);
}

DECLARE_TYPES(hamming_distance) {
  allowFloatOutput(getOpDescriptor());
}

DESCRIBE_OP(hamming_distance) {
  describeComparison(op, "The share of the elements over the axes in which x and y differ.");
}

CUSTOM_OP_IMPL(count_unequal, 2, 1, false, 0, 0) {
  return compare(block, Metric::UnequalPairs, block.floatArg(0, 0));
}

DECLARE_SHAPE_FN(count_unequal) {
  const Reduction reduction(block, 2, commonDims(block), block.boolArg(0, false));
  return block.outputShapes(Shape(INT64, reduction.resultDims));
}

DECLARE_TYPES(count_unequal) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})->setAllowedOutputTypes(INT64);
}

DESCRIBE_OP(count_unequal) {
  describeComparison(
      op, "How many pairs over the axes differ by more than epsilon, absolutely and relatively.");
  op.floatArg("epsilon", 0);
}

}  // namespace sd::ops
