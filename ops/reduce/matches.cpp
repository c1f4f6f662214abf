// Counting and finding the elements that meet one of libnd4j's numbered conditions.
#include "formulas/conditions.h"
#include "kernels/elementwise/predicates.h"
#include "kernels/reducing/extremes.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {
namespace {

Reduction matchReduction(const Context& block) {
  return {block, 1, block.input(0).dims(), block.boolArg(0, false)};
}

NDArray matchingElements(const Context& block) {
  const NDArray& x = block.input(0);
  const double value = block.floatArg(0);

  // Integers are compared as such, unless their dtype cannot hold the value.
  const bool fits = isFloat(x.dataType()) || roundedTo(x.dataType(), value) == value;
  const NDArray values = fits ? x.view() : x.cast(DOUBLE);
  const NDArray comparand = NDArray::scalar(value, values.dataType());
  const double mode = block.floatArg(2, formula::modeOf(formula::Condition::Near));

  NDArray matches = NDArray::uninitialized(x.shape().dense(BOOL));
  kernels::testCriterion(values, {comparand, block.floatArg(1, 0), mode}, matches);
  return matches;
}

Status locateMatch(const Context& block, kernels::Occurrence occurrence) {
  kernels::locateMatches(occurrence, matchingElements(block), matchReduction(block).axes,
                         block.output(0));
  return Status::OK;
}

ShapeList* matchesShape(Context& block) {
  return block.outputShapes(Shape(INT64, matchReduction(block).resultDims));
}

void describeMatches(OpDescription& op, const char* summary) {
  describeReduction(op, summary, "int64").floatArg("value").floatArg("epsilon", 0);
  op.floatArg("mode", 0).about(
      "0 x within epsilon of value, 1 not so, 2 x < value, 3 >, 4 <=, 5 >=, 6 abs(x) < value, "
      "7 >, 8 infinite, 9 NaN, 10 x = value, 11 not so, 12 abs(x) >= value, 13 <=, 14 finite, "
      "15 not so");
}

}  // namespace

CUSTOM_OP_IMPL(count_matches, 1, 1, false, 1, -2) {
  kernels::measure(statistic::sum, {matchingElements(block)}, matchReduction(block).axes,
                   block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(count_matches) {
  return matchesShape(block);
}

DECLARE_TYPES(count_matches) {
  allowOutputOf(getOpDescriptor(), {INT64});
}

DESCRIBE_OP(count_matches) {
  describeMatches(op, "How many elements over the axes meet a condition.");
}

CUSTOM_OP_IMPL(first_index, 1, 1, false, 1, -2) {
  return locateMatch(block, kernels::Occurrence::First);
}

DECLARE_SHAPE_FN(first_index) {
  return matchesShape(block);
}

DECLARE_TYPES(first_index) {
  allowOutputOf(getOpDescriptor(), {INT64});
}

DESCRIBE_OP(first_index) {
  describeMatches(op, "The first position that count_matches would count, or -1.");
}

CUSTOM_OP_IMPL(last_index, 1, 1, false, 1, -2) {
  return locateMatch(block, kernels::Occurrence::Last);
}

DECLARE_SHAPE_FN(last_index) {
  return matchesShape(block);
}

DECLARE_TYPES(last_index) {
  allowOutputOf(getOpDescriptor(), {INT64});
}

DESCRIBE_OP(last_index) {
  describeMatches(op, "The last position that count_matches would count, or -1.");
}

}  // namespace sd::ops
