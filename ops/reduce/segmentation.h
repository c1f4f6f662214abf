// What the segment ops and their gradients share.
#pragma once

#include "ndops/op.h"

namespace sd::ops {

enum class SegmentIds { Sorted, Unsorted };
enum class SegmentTotal { Sum, Mean, SumOverRoot, Max, Min, Product };

Status reduceSegments(const Context& block, SegmentIds kind, SegmentTotal total);
ShapeList* segmentsShape(Context& block, SegmentIds kind, SegmentTotal total);
void describeSegments(OpDescription& op, SegmentIds kind, const char* summary);

Status segmentsGradient(const Context& block, SegmentIds kind, SegmentTotal total);
ShapeList* segmentsGradientShapes(Context& block);
void allowSegmentsGradientTypes(OpDescriptor* op, SegmentTotal total);
void describeSegmentsGradient(OpDescription& op, SegmentIds kind, const char* summary);

}  // namespace sd::ops
