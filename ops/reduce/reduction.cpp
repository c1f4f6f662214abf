#include "ops/reduce/reduction.h"

#include <limits>

#include "kernels/moving/dense.h"

namespace sd::ops {
namespace {

/// libnd4j takes a gradient of one element to mean that everything was reduced.
AxisSet gradientAxes(const Context& block) {
  const NDArray& x = block.input(0);
  const AxisSet axes = Reduction(block, 2, x.dims()).axes;
  return block.input(1).lengthOf() == 1 ? AxisSet::all(x.rankOf()) : axes;
}

}  // namespace

Dims givenAxes(const Context& block, int axesInput, DimSpan arguments) {
  return block.width() > axesInput ? kernels::readDims(block.input(axesInput)) : Dims(arguments);
}

bool meansAllAxes(DimSpan given) {
  return given.size() == 1 && given[0] == std::numeric_limits<std::int32_t>::max();
}

AxisSet checkedAxes(DimSpan given, DimSpan dims) {
  require(given.size() <= dims.size(), "the axes {} are too many for shape {}", given, dims);
  return AxisSet::ofOrAll(given, dims.size());
}

Reduction::Reduction(DimSpan given, DimSpan dims, bool keepDims) : axes(checkedAxes(given, dims)) {
  // libnd4j drops the axis of a vector that is reduced whole, whatever keep_dims says.
  resultDims = reducedDims(dims, axes, keepDims && !(dims.size() == 1 && given.empty()));
}

void requireOnePerSlice(const NDArray& grad, DimSpan dims, AxisSet axes) {
  const Dims resultDims = reducedDims(dims, axes, false);
  require(grad.lengthOf() == productOf(resultDims),
          "grad must have the shape {} of the result, got {}", resultDims, grad.dims());
}

NDArray spreadOver(const NDArray& grad, DimSpan dims, AxisSet axes) {
  requireOnePerSlice(grad, dims, axes);
  return views::reshape(grad, reducedDims(dims, axes, true));
}

ReductionGradient::ReductionGradient(const Context& block)
    : ReductionGradient(block, gradientAxes(block)) {}

ReductionGradient::ReductionGradient(const Context& block, AxisSet reducedAxes)
    : x(block.input(0)),
      gradX(block.output(0)),
      axes(reducedAxes),
      type(computeType(gradX.dataType())),
      g(spreadOver(block.input(1), x.dims(), axes)) {}

Status ReductionGradient::write(const kernels::MapKernel& formula, Operands inputs,
                                kernels::Constants constants) const {
  if (!gradX.isEmpty()) kernels::map(formula, inputs, {gradX}, constants, type);
  return Status::OK;
}

Status ReductionGradient::writeSignTimes(const NDArray& factor) const {
  return write(formula::timesSignOfDifference, {x, NDArray::scalar(0, type), factor});
}

Status runReduction(const Context& block, const kernels::Statistic& statistic) {
  kernels::measure(statistic, {block.input(0)}, Reduction(block).axes, block.output(0));
  return Status::OK;
}

ShapeList* reductionShape(Context& block, DataType type) {
  const NDArray& x = block.input(0);
  return block.outputShapes(
      Shape(type == INHERIT ? x.dataType() : type, Reduction(block).resultDims, x.ordering()));
}

ShapeList* reductionGradientShape(Context& block) {
  const NDArray& x = block.input(0);
  requireOnePerSlice(block.input(1), x.dims(), gradientAxes(block));
  return block.outputShapes(x.shape());
}

void requireFloatOutput(const Context& block) {
  const DataType type = block.output(0).dataType();
  require(isFloat(type), "the result needs a float output, got {}", type);
}

void allowOutputOf(OpDescriptor* op, TypeSet types) {
  op->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})->setAllowedOutputTypes(types);
}

void allowExactTypes(OpDescriptor* op) {
  allowOutputOf(op, {ALL_NUMBERS_AND_BOOL});
}

void allowFloatOutput(OpDescriptor* op) {
  allowOutputOf(op, {ALL_FLOATS});
}

void allowGradientTypes(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS})->setAllowedInputTypes(0, {ALL_FLOATS});
  op->setAllowedOutputTypes({ALL_FLOATS});
}

OpDescription& describeAxes(OpDescription& op) {
  return op.optionalInput("axes_input").indices().intArgs("axes").about("none means all");
}

OpDescription& describeReduction(OpDescription& op, const char* summary, const char* dtype) {
  op.summary(summary).input("x").output("y").shaped("x without the axes").typed(dtype);
  return describeAxes(op).boolArg("keep_dims", false);
}

OpDescription& describeReductionGradient(OpDescription& op, const char* summary) {
  op.summary(summary).input("x").input("grad").output("grad_x");
  return describeAxes(op).boolArg("keep_dims", false);
}

}  // namespace sd::ops
