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
  if (metric != Metric::Dot && metric != Metric::UnequalPairs) requireFloatOutput(block);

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

void describeComparison(OpDescription& op, const char* summary, const char* dtype = nullptr) {
  op.summary(summary).input("x").operand().input("y").operand();
  op.output("z").shaped("x and y, broadcast, without the axes").typed(dtype);
  describeAxes(op).boolArg("keep_dims", false);
}

void describeComparisonGradient(OpDescription& op, const char* summary) {
  op.summary(summary).input("x").input("y").input("grad").output("grad_x").output("grad_y");
  describeAxes(op).boolArg("keep_dims", false);
}

}  // namespace

/// TYPES sets the dtype rules. The body of the description follows.
#define DISTANCE_OP_IMPL(NAME, TYPES, METRIC) \
  CUSTOM_OP_IMPL(NAME, 2, 1, false, 0, 0) {   \
    return compare(block, METRIC);            \
  }                                           \
  DECLARE_SHAPE_FN(NAME) {                    \
    return comparisonShape(block);            \
  }                                           \
  DECLARE_TYPES(NAME) {                       \
    TYPES(getOpDescriptor());                 \
  }                                           \
  DESCRIBE_OP(NAME)

#define DISTANCE_GRADIENT_OP_IMPL(NAME, FORWARD, METRIC)             \
  CUSTOM_OP_IMPL(NAME, -1, 2, false, 0, 0) {                         \
    return comparisonGradient(block, METRIC);                        \
  }                                                                  \
  DECLARE_SHAPE_FN(NAME) {                                           \
    return comparisonGradientShapes(block);                          \
  }                                                                  \
  DECLARE_TYPES(NAME) {                                              \
    allowGradientTypes(getOpDescriptor());                           \
    getOpDescriptor()->setAllowedInputTypes(1, {ALL_FLOATS});        \
  }                                                                  \
  DESCRIBE_OP(NAME) {                                                \
    describeComparisonGradient(op, "The gradient of " #FORWARD "."); \
  }                                                                  \
  static_assert(true)

DISTANCE_OP_IMPL(reduce_dot, allowExactTypes, Metric::Dot) {
  describeComparison(op, "The sum of x y over the axes.");
  op.gradient("reduce_dot_bp");
}

DISTANCE_GRADIENT_OP_IMPL(reduce_dot_bp, reduce_dot, Metric::Dot);

DISTANCE_OP_IMPL(manhattan_distance, allowFloatOutput, Metric::Manhattan) {
  describeComparison(op, "The sum of |x - y| over the axes.");
  op.gradient("manhattan_distance_bp");
}

DISTANCE_GRADIENT_OP_IMPL(manhattan_distance_bp, manhattan_distance, Metric::Manhattan);

DISTANCE_OP_IMPL(euclidean_distance, allowFloatOutput, Metric::Euclidean) {
  describeComparison(op, "The Euclidean norm of x - y over the axes.");
  op.gradient("euclidean_distance_bp");
}

DISTANCE_GRADIENT_OP_IMPL(euclidean_distance_bp, euclidean_distance, Metric::Euclidean);

DISTANCE_OP_IMPL(cosine_similarity, allowFloatOutput, Metric::CosineSimilarity) {
  describeComparison(op, "The cosine of the angle between x and y over the axes.");
  op.gradient("cosine_similarity_bp");
}

DISTANCE_GRADIENT_OP_IMPL(cosine_similarity_bp, cosine_similarity, Metric::CosineSimilarity);

DISTANCE_OP_IMPL(cosine_distance, allowFloatOutput, Metric::CosineDistance) {
  describeComparison(op, "One minus cosine_similarity.");
  op.gradient("cosine_distance_bp");
}

DISTANCE_GRADIENT_OP_IMPL(cosine_distance_bp, cosine_distance, Metric::CosineDistance);

DISTANCE_OP_IMPL(jaccard_distance, allowFloatOutput, Metric::Jaccard) {
  describeComparison(op, "One minus the sum of min(x, y) over that of max(x, y).");
  op.gradient("jaccard_distance_bp");
}

DISTANCE_GRADIENT_OP_IMPL(jaccard_distance_bp, jaccard_distance, Metric::Jaccard);

DISTANCE_OP_IMPL(hamming_distance, allowFloatOutput, Metric::Hamming) {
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
  allowOutputOf(getOpDescriptor(), {INT64});
}

DESCRIBE_OP(count_unequal) {
  describeComparison(op, "How many pairs over the axes differ by more than epsilon.", "int64");
  op.floatArg("epsilon", 0).about("both an absolute and a relative tolerance");
}

}  // namespace sd::ops
