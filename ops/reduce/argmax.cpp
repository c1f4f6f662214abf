// The positions of extremes, counted in row-major order within each slice. The first of equals
// wins.
#include "kernels/reducing/extremes.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {
namespace {

struct IndexReduction {
  explicit IndexReduction(const Context& block) {
    const Dims given = givenAxes(block, 1, block.intArgs());
    const bool isWhole = given.empty() || meansAllAxes(given);
    const int rank = block.input(0).rankOf();
    axes = isWhole ? AxisSet::all(rank) : AxisSet::of(given, rank);
    keepDims = block.boolArg(0, false) && !isWhole;
  }

  AxisSet axes;
  bool keepDims;
};

Status locateExtreme(const Context& block, kernels::Extreme extreme) {
  kernels::locateExtremes(extreme, block.input(0), IndexReduction(block).axes, block.output(0));
  return Status::OK;
}

ShapeList* positionsShape(Context& block) {
  const DataType type = block.dtypeArg(0, INT64);
  require(type == INT32 || type == INT64, "dtype must be int32 or int64, got {}", type);

  const auto [axes, keepDims] = IndexReduction(block);
  return block.outputShapes(Shape(type, reducedDims(block.input(0).dims(), axes, keepDims)));
}

OpDescription& describePositions(OpDescription& op, const char* summary) {
  return describeReduction(op, summary, "given by dtype").dtypeArg("dtype", INT64);
}

}  // namespace

CUSTOM_OP_IMPL(argmax, 1, 1, false, 0, -2) {
  return locateExtreme(block, kernels::Extreme::Largest);
}

DECLARE_SHAPE_FN(argmax) {
  return positionsShape(block);
}

DECLARE_TYPES(argmax) {
  allowOutputOf(getOpDescriptor(), {ALL_INDICES});
}

DESCRIBE_OP(argmax) {
  describePositions(op, "The position of the largest element over the axes.");
  op.onnx("ArgMax").tensorflow("ArgMax");
}

CUSTOM_OP_IMPL(argmin, 1, 1, false, 0, -2) {
  return locateExtreme(block, kernels::Extreme::Smallest);
}

DECLARE_SHAPE_FN(argmin) {
  return positionsShape(block);
}

DECLARE_TYPES(argmin) {
  allowOutputOf(getOpDescriptor(), {ALL_INDICES});
}

DESCRIBE_OP(argmin) {
  describePositions(op, "The position of the smallest element over the axes.");
  op.onnx("ArgMin").tensorflow("ArgMin");
}

CUSTOM_OP_IMPL(argamax, 1, 1, false, 0, -2) {
  return locateExtreme(block, kernels::Extreme::LargestMagnitude);
}

DECLARE_SHAPE_FN(argamax) {
  return positionsShape(block);
}

DECLARE_TYPES(argamax) {
  allowOutputOf(getOpDescriptor(), {ALL_INDICES});
}

DESCRIBE_OP(argamax) {
  describePositions(op, "The position of the largest magnitude over the axes.");
}

CUSTOM_OP_IMPL(argamin, 1, 1, false, 0, -2) {
  return locateExtreme(block, kernels::Extreme::SmallestMagnitude);
}

DECLARE_SHAPE_FN(argamin) {
  return positionsShape(block);
}

DECLARE_TYPES(argamin) {
  allowOutputOf(getOpDescriptor(), {ALL_INDICES});
}

DESCRIBE_OP(argamin) {
  describePositions(op, "The position of the smallest magnitude over the axes.");
}

}  // namespace sd::ops
