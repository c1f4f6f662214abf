// Reducing the rows with equal ids, which may come in any order.
#include "ops/reduce/reduction.h"
#include "ops/reduce/segmentation.h"

namespace sd::ops {

CUSTOM_OP_IMPL(unsorted_segment_sum, 2, 1, false, 0, 0) {
  return reduceSegments(block, SegmentIds::Unsorted, SegmentTotal::Sum);
}

DECLARE_SHAPE_FN(unsorted_segment_sum) {
  return segmentsShape(block, SegmentIds::Unsorted, SegmentTotal::Sum);
}

DECLARE_TYPES(unsorted_segment_sum) {
  allowSameType(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(unsorted_segment_sum) {
  describeSegments(op, SegmentIds::Unsorted, "The sum of the rows that share an id.");
  op.gradient("unsorted_segment_sum_bp").tensorflow("UnsortedSegmentSum");
}

CUSTOM_OP_IMPL(unsorted_segment_sum_bp, 3, 2, false, 0, 0) {
  return segmentsGradient(block, SegmentIds::Unsorted, SegmentTotal::Sum);
}

DECLARE_SHAPE_FN(unsorted_segment_sum_bp) {
  return segmentsGradientShapes(block);
}

DECLARE_TYPES(unsorted_segment_sum_bp) {
  allowSegmentsGradientTypes(getOpDescriptor(), SegmentTotal::Sum);
}

DESCRIBE_OP(unsorted_segment_sum_bp) {
  describeSegmentsGradient(op, SegmentIds::Unsorted, "The gradient of unsorted_segment_sum.");
}

CUSTOM_OP_IMPL(unsorted_segment_mean, 2, 1, false, 0, 0) {
  return reduceSegments(block, SegmentIds::Unsorted, SegmentTotal::Mean);
}

DECLARE_SHAPE_FN(unsorted_segment_mean) {
  return segmentsShape(block, SegmentIds::Unsorted, SegmentTotal::Mean);
}

DECLARE_TYPES(unsorted_segment_mean) {
  allowFloatOutput(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(unsorted_segment_mean) {
  describeSegments(op, SegmentIds::Unsorted, "The mean of the rows that share an id.");
  op.gradient("unsorted_segment_mean_bp");
}

CUSTOM_OP_IMPL(unsorted_segment_mean_bp, 3, 2, false, 0, 0) {
  return segmentsGradient(block, SegmentIds::Unsorted, SegmentTotal::Mean);
}

DECLARE_SHAPE_FN(unsorted_segment_mean_bp) {
  return segmentsGradientShapes(block);
}

DECLARE_TYPES(unsorted_segment_mean_bp) {
  allowSegmentsGradientTypes(getOpDescriptor(), SegmentTotal::Mean);
}

DESCRIBE_OP(unsorted_segment_mean_bp) {
  describeSegmentsGradient(op, SegmentIds::Unsorted, "The gradient of unsorted_segment_mean.");
}

CUSTOM_OP_IMPL(unsorted_segment_sqrt_n, 2, 1, false, 0, 0) {
  return reduceSegments(block, SegmentIds::Unsorted, SegmentTotal::SumOverRoot);
}

DECLARE_SHAPE_FN(unsorted_segment_sqrt_n) {
  return segmentsShape(block, SegmentIds::Unsorted, SegmentTotal::SumOverRoot);
}

DECLARE_TYPES(unsorted_segment_sqrt_n) {
  allowFloatOutput(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(unsorted_segment_sqrt_n) {
  describeSegments(op, SegmentIds::Unsorted,
                   "The sum over the root of the count of the rows that share an id.");
  op.gradient("unsorted_segment_sqrt_n_bp");
}

CUSTOM_OP_IMPL(unsorted_segment_sqrt_n_bp, 3, 2, false, 0, 0) {
  return segmentsGradient(block, SegmentIds::Unsorted, SegmentTotal::SumOverRoot);
}

DECLARE_SHAPE_FN(unsorted_segment_sqrt_n_bp) {
  return segmentsGradientShapes(block);
}

DECLARE_TYPES(unsorted_segment_sqrt_n_bp) {
  allowSegmentsGradientTypes(getOpDescriptor(), SegmentTotal::SumOverRoot);
}

DESCRIBE_OP(unsorted_segment_sqrt_n_bp) {
  describeSegmentsGradient(op, SegmentIds::Unsorted, "The gradient of unsorted_segment_sqrt_n.");
}

CUSTOM_OP_IMPL(unsorted_segment_max, 2, 1, false, 0, 0) {
  return reduceSegments(block, SegmentIds::Unsorted, SegmentTotal::Max);
}

DECLARE_SHAPE_FN(unsorted_segment_max) {
  return segmentsShape(block, SegmentIds::Unsorted, SegmentTotal::Max);
}

DECLARE_TYPES(unsorted_segment_max) {
  allowSameType(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(unsorted_segment_max) {
  describeSegments(op, SegmentIds::Unsorted, "The largest of the rows that share an id.");
  op.gradient("unsorted_segment_max_bp").tensorflow("UnsortedSegmentMax");
}

CUSTOM_OP_IMPL(unsorted_segment_max_bp, 3, 2, false, 0, 0) {
  return segmentsGradient(block, SegmentIds::Unsorted, SegmentTotal::Max);
}

DECLARE_SHAPE_FN(unsorted_segment_max_bp) {
  return segmentsGradientShapes(block);
}

DECLARE_TYPES(unsorted_segment_max_bp) {
  allowSegmentsGradientTypes(getOpDescriptor(), SegmentTotal::Max);
}

DESCRIBE_OP(unsorted_segment_max_bp) {
  describeSegmentsGradient(op, SegmentIds::Unsorted, "The gradient of unsorted_segment_max.");
}

CUSTOM_OP_IMPL(unsorted_segment_min, 2, 1, false, 0, 0) {
  return reduceSegments(block, SegmentIds::Unsorted, SegmentTotal::Min);
}

DECLARE_SHAPE_FN(unsorted_segment_min) {
  return segmentsShape(block, SegmentIds::Unsorted, SegmentTotal::Min);
}

DECLARE_TYPES(unsorted_segment_min) {
  allowSameType(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(unsorted_segment_min) {
  describeSegments(op, SegmentIds::Unsorted, "The smallest of the rows that share an id.");
  op.gradient("unsorted_segment_min_bp").tensorflow("UnsortedSegmentMin");
}

CUSTOM_OP_IMPL(unsorted_segment_min_bp, 3, 2, false, 0, 0) {
  return segmentsGradient(block, SegmentIds::Unsorted, SegmentTotal::Min);
}

DECLARE_SHAPE_FN(unsorted_segment_min_bp) {
  return segmentsGradientShapes(block);
}

DECLARE_TYPES(unsorted_segment_min_bp) {
  allowSegmentsGradientTypes(getOpDescriptor(), SegmentTotal::Min);
}

DESCRIBE_OP(unsorted_segment_min_bp) {
  describeSegmentsGradient(op, SegmentIds::Unsorted, "The gradient of unsorted_segment_min.");
}

CUSTOM_OP_IMPL(unsorted_segment_prod, 2, 1, false, 0, 0) {
  return reduceSegments(block, SegmentIds::Unsorted, SegmentTotal::Product);
}

DECLARE_SHAPE_FN(unsorted_segment_prod) {
  return segmentsShape(block, SegmentIds::Unsorted, SegmentTotal::Product);
}

DECLARE_TYPES(unsorted_segment_prod) {
  allowSameType(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(unsorted_segment_prod) {
  describeSegments(op, SegmentIds::Unsorted, "The product of the rows that share an id.");
  op.gradient("unsorted_segment_prod_bp").tensorflow("UnsortedSegmentProd");
}

CUSTOM_OP_IMPL(unsorted_segment_prod_bp, 3, 2, false, 0, 0) {
  return segmentsGradient(block, SegmentIds::Unsorted, SegmentTotal::Product);
}

DECLARE_SHAPE_FN(unsorted_segment_prod_bp) {
  return segmentsGradientShapes(block);
}

DECLARE_TYPES(unsorted_segment_prod_bp) {
  allowSegmentsGradientTypes(getOpDescriptor(), SegmentTotal::Product);
}

DESCRIBE_OP(unsorted_segment_prod_bp) {
  describeSegmentsGradient(op, SegmentIds::Unsorted, "The gradient of unsorted_segment_prod.");
}

}  // namespace sd::ops
