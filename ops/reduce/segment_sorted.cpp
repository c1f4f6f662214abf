// Reducing runs of rows with equal ids, which must not decrease.
#include "ops/reduce/reduction.h"
#include "ops/reduce/segmentation.h"

namespace sd::ops {

CUSTOM_OP_IMPL(segment_sum, 2, 1, false, 0, 0) {
  return reduceSegments(block, SegmentIds::Sorted, SegmentTotal::Sum);
}

DECLARE_SHAPE_FN(segment_sum) {
  return segmentsShape(block, SegmentIds::Sorted, SegmentTotal::Sum);
}

DECLARE_TYPES(segment_sum) {
  allowSameType(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(segment_sum) {
  describeSegments(op, SegmentIds::Sorted, "The sum of the rows that share an id.");
  op.gradient("segment_sum_bp").tensorflow("SegmentSum");
}

CUSTOM_OP_IMPL(segment_sum_bp, 3, 2, false, 0, 0) {
  return segmentsGradient(block, SegmentIds::Sorted, SegmentTotal::Sum);
}

DECLARE_SHAPE_FN(segment_sum_bp) {
  return segmentsGradientShapes(block);
}

DECLARE_TYPES(segment_sum_bp) {
  allowSegmentsGradientTypes(getOpDescriptor(), SegmentTotal::Sum);
}

DESCRIBE_OP(segment_sum_bp) {
  describeSegmentsGradient(op, SegmentIds::Sorted, "The gradient of segment_sum.");
}

CUSTOM_OP_IMPL(segment_mean, 2, 1, false, 0, 0) {
  return reduceSegments(block, SegmentIds::Sorted, SegmentTotal::Mean);
}

DECLARE_SHAPE_FN(segment_mean) {
  return segmentsShape(block, SegmentIds::Sorted, SegmentTotal::Mean);
}

DECLARE_TYPES(segment_mean) {
  allowFloatOutput(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(segment_mean) {
  describeSegments(op, SegmentIds::Sorted, "The mean of the rows that share an id.");
  op.gradient("segment_mean_bp").tensorflow("SegmentMean");
}

CUSTOM_OP_IMPL(segment_mean_bp, 3, 2, false, 0, 0) {
  return segmentsGradient(block, SegmentIds::Sorted, SegmentTotal::Mean);
}

DECLARE_SHAPE_FN(segment_mean_bp) {
  return segmentsGradientShapes(block);
}

DECLARE_TYPES(segment_mean_bp) {
  allowSegmentsGradientTypes(getOpDescriptor(), SegmentTotal::Mean);
}

DESCRIBE_OP(segment_mean_bp) {
  describeSegmentsGradient(op, SegmentIds::Sorted, "The gradient of segment_mean.");
}

CUSTOM_OP_IMPL(segment_max, 2, 1, false, 0, 0) {
  return reduceSegments(block, SegmentIds::Sorted, SegmentTotal::Max);
}

DECLARE_SHAPE_FN(segment_max) {
  return segmentsShape(block, SegmentIds::Sorted, SegmentTotal::Max);
}

DECLARE_TYPES(segment_max) {
  allowSameType(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(segment_max) {
  describeSegments(op, SegmentIds::Sorted, "The largest of the rows that share an id.");
  op.gradient("segment_max_bp").tensorflow("SegmentMax");
}

CUSTOM_OP_IMPL(segment_max_bp, 3, 2, false, 0, 0) {
  return segmentsGradient(block, SegmentIds::Sorted, SegmentTotal::Max);
}

DECLARE_SHAPE_FN(segment_max_bp) {
  return segmentsGradientShapes(block);
}

DECLARE_TYPES(segment_max_bp) {
  allowSegmentsGradientTypes(getOpDescriptor(), SegmentTotal::Max);
}

DESCRIBE_OP(segment_max_bp) {
  describeSegmentsGradient(op, SegmentIds::Sorted, "The gradient of segment_max.");
}

CUSTOM_OP_IMPL(segment_min, 2, 1, false, 0, 0) {
  return reduceSegments(block, SegmentIds::Sorted, SegmentTotal::Min);
}

DECLARE_SHAPE_FN(segment_min) {
  return segmentsShape(block, SegmentIds::Sorted, SegmentTotal::Min);
}

DECLARE_TYPES(segment_min) {
  allowSameType(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(segment_min) {
  describeSegments(op, SegmentIds::Sorted, "The smallest of the rows that share an id.");
  op.gradient("segment_min_bp").tensorflow("SegmentMin");
}

CUSTOM_OP_IMPL(segment_min_bp, 3, 2, false, 0, 0) {
  return segmentsGradient(block, SegmentIds::Sorted, SegmentTotal::Min);
}

DECLARE_SHAPE_FN(segment_min_bp) {
  return segmentsGradientShapes(block);
}

DECLARE_TYPES(segment_min_bp) {
  allowSegmentsGradientTypes(getOpDescriptor(), SegmentTotal::Min);
}

DESCRIBE_OP(segment_min_bp) {
  describeSegmentsGradient(op, SegmentIds::Sorted, "The gradient of segment_min.");
}

CUSTOM_OP_IMPL(segment_prod, 2, 1, false, 0, 0) {
  return reduceSegments(block, SegmentIds::Sorted, SegmentTotal::Product);
}

DECLARE_SHAPE_FN(segment_prod) {
  return segmentsShape(block, SegmentIds::Sorted, SegmentTotal::Product);
}

DECLARE_TYPES(segment_prod) {
  allowSameType(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(segment_prod) {
  describeSegments(op, SegmentIds::Sorted, "The product of the rows that share an id.");
  op.gradient("segment_prod_bp").tensorflow("SegmentProd");
}

CUSTOM_OP_IMPL(segment_prod_bp, 3, 2, false, 0, 0) {
  return segmentsGradient(block, SegmentIds::Sorted, SegmentTotal::Product);
}

DECLARE_SHAPE_FN(segment_prod_bp) {
  return segmentsGradientShapes(block);
}

DECLARE_TYPES(segment_prod_bp) {
  allowSegmentsGradientTypes(getOpDescriptor(), SegmentTotal::Product);
}

DESCRIBE_OP(segment_prod_bp) {
  describeSegmentsGradient(op, SegmentIds::Sorted, "The gradient of segment_prod.");
}

}  // namespace sd::ops
