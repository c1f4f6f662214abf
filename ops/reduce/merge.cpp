// Combining any number of arrays of one shape, element by element.
#include "formulas/division.h"
#include "kernels/moving/copy.h"
#include "kernels/reducing/extremes.h"
#include "ops/common/checks.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {
namespace {

void requireAlikeInputs(const Context& block) {
  const NDArray& first = block.input(0);
  for (const NDArray* x : block.inputs()) requireShapeLike("each input", *x, "input 0", first);
}

/// Folds the inputs in their order. Gives the output itself, unless that is too narrow for totals.
NDArray mergedInputs(const Context& block, const kernels::MapKernel& formula) {
  requireAlikeInputs(block);
  const NDArray& y = block.output(0);
  const DataType type = y.dataType();
  const auto input = [&](int k) { return convertedTo(type, block.input(k)); };

  NDArray total =
      isHalfPrecision(type) ? NDArray::uninitialized(y.shape().dense(FLOAT32)) : y.view();
  if (block.width() == 1) kernels::copy(input(0), total);
  for (int k = 1; k < block.width(); ++k) {
    kernels::map(formula, {k == 1 ? input(0) : total.view(), input(k)}, {total});
  }
  return total;
}

/// The first `count` inputs, one to a row, in the dtype of input 0.
NDArray stackedInputs(const Context& block, int count) {
  const NDArray& first = block.input(0);
  NDArray rows = NDArray::uninitialized(Shape(first.dataType(), {count, first.lengthOf()}));
  for (int k = 0; k < count; ++k) kernels::assign(block.input(k), views::pick(rows, 0, k));
  return rows;
}

Status copyToOutputs(const Context& block, const NDArray& g) {
  for (int k = 0; k < block.width() - 1; ++k) kernels::copy(g, block.output(k));
  return Status::OK;
}

ShapeList* mergeGradientShapes(Context& block) {
  require(block.width() > 1, "the forward inputs and grad are needed, got {} input", block.width());
  requireAlikeInputs(block);

  ShapeList* shapes = block.outputShapes();
  for (int k = 0; k < block.width() - 1; ++k) shapes->borrow(block.input(k).shape());
  return shapes;
}

}  // namespace

OP_IMPL(mergeadd, -1, 1, false) {
  // A sum of bools is their "or".
  const bool isBool = block.output(0).dataType() == BOOL;
  kernels::copy(mergedInputs(block, isBool ? formula::largerNumber : formula::add),
                block.output(0));
  return Status::OK;
}

DECLARE_TYPES(mergeadd) {
  allowExactTypes(getOpDescriptor());
}

DESCRIBE_OP(mergeadd) {
  op.summary("The sum of the inputs.").inputs("x").operand().output("y").gradient("mergeadd_bp");
  op.onnx("Sum").tensorflow("AddN").tensorflow("AccumulateNV2");
}

DECLARE_SYN(mergesum, mergeadd);
DECLARE_SYN(add_n, mergeadd);
DECLARE_SYN(addn, mergeadd);
DECLARE_SYN(accumulaten, mergeadd);
DECLARE_SYN(accumulate_n, mergeadd);

CUSTOM_OP_IMPL(mergeadd_bp, 2, 1, false, 0, 0) {
  return copyToOutputs(block, block.input(block.width() - 1));
}

DECLARE_SHAPE_FN(mergeadd_bp) {
  return mergeGradientShapes(block);
}

DECLARE_TYPES(mergeadd_bp) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL});
}

DESCRIBE_OP(mergeadd_bp) {
  op.summary("The gradient of mergeadd.").inputs("x").input("grad").outputs("grad_x");
}

OP_IMPL(mergeavg, -1, 1, false) {
  const auto count = static_cast<double>(block.width());
  kernels::map(formula::meanOfTotal, {mergedInputs(block, formula::add)}, {block.output(0)},
               {count});
  return Status::OK;
}

DECLARE_TYPES(mergeavg) {
  getOpDescriptor()->setAllowedInputTypes({ALL_FLOATS})->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(mergeavg) {
  op.summary("The mean of the inputs.").gradient("mergeavg_bp").onnx("Mean");
  op.inputs("x").operand().promotes(OpFacts::Promotion::Always).output("y");
}

CUSTOM_OP_IMPL(mergeavg_bp, 2, 1, false, 0, 0) {
  const int count = block.width() - 1;
  const NDArray& grad = block.input(count);
  const NDArray share =
      isFloat(grad.dataType())
          ? kernels::mapped(formula::meanOfTotal, {grad}, {static_cast<double>(count)})
          : kernels::mapped(formula::truncatedQuotient, {grad, NDArray::scalar(count)}, {},
                            grad.dataType() == UINT64 ? UINT64 : INT64);
  return copyToOutputs(block, share);
}

DECLARE_SHAPE_FN(mergeavg_bp) {
  return mergeGradientShapes(block);
}

DECLARE_TYPES(mergeavg_bp) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS})->setAllowedOutputTypes({ALL_NUMBERS});
}

DESCRIBE_OP(mergeavg_bp) {
  op.summary("The gradient of mergeavg.").inputs("x").input("grad").outputs("grad_x");
}

OP_IMPL(mergemax, -1, 1, false) {
  kernels::copy(mergedInputs(block, formula::largerNumber), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(mergemax) {
  allowExactTypes(getOpDescriptor());
}

DESCRIBE_OP(mergemax) {
  op.summary("The largest of the inputs, skipping NaN.");
  op.inputs("x").operand().output("y").gradient("mergemax_bp");
}

DECLARE_SYN(MergeMax, mergemax);

CUSTOM_OP_IMPL(mergemax_bp, 2, 1, false, 0, 0) {
  const int count = block.width() - 1;
  const NDArray& grad = block.input(count);
  if (grad.isEmpty()) return Status::OK;

  const NDArray rows = stackedInputs(block, count);
  const NDArray gradients = NDArray::uninitialized(rows.shape().dense(grad.dataType()));
  kernels::extremeGradient(kernels::Extreme::Largest, rows,
                           views::reshape(grad, {1, grad.lengthOf()}), AxisSet::of({0}, 2),
                           gradients);
  for (int k = 0; k < count; ++k) kernels::assign(views::pick(gradients, 0, k), block.output(k));
  return Status::OK;
}

DECLARE_SHAPE_FN(mergemax_bp) {
  return mergeGradientShapes(block);
}

DECLARE_TYPES(mergemax_bp) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL});
}

DESCRIBE_OP(mergemax_bp) {
  op.summary("The gradient of mergemax.").inputs("x").input("grad").outputs("grad_x");
}

CUSTOM_OP_IMPL(mergemaxindex, -1, 1, false, 0, 0) {
  if (block.output(0).isEmpty()) return Status::OK;

  kernels::locateExtremes(kernels::Extreme::Largest, stackedInputs(block, block.width()),
                          AxisSet::of({0}, 2), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(mergemaxindex) {
  requireAlikeInputs(block);
  for (const NDArray* x : block.inputs()) requireOneType(block.input(0), *x);

  const DataType type = dataTypeFromCode(block.intArg(0, INT32));
  require(type == INT32 || type == INT64, "dtype must be int32 or int64, got {}", type);
  return block.outputShapes(block.input(0).shape().dense(type));
}

DECLARE_TYPES(mergemaxindex) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS})->setAllowedOutputTypes({ALL_INDICES});
}

DESCRIBE_OP(mergemaxindex) {
  op.summary("Which of the inputs is the first to hold the largest value.");
  op.inputs("x").operand().promotes(OpFacts::Promotion::Always);
  op.output("y").shaped("like x").typed("given by dtype").intArg("dtype", INT32).dtypeCode();
}

DECLARE_SYN(MergeMaxIndex, mergemaxindex);

}  // namespace sd::ops
