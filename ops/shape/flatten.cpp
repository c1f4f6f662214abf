#include "ops/shape/family.h"

namespace sd::ops {
namespace {

LongType flattenedLength(const Context& block, int count) {
  const DataType type = block.input(0).dataType();
  LongType length = 0;
  for (const NDArray* x : block.inputs().first(count)) {
    require(x->dataType() == type, "all inputs must have one dtype, got {} and {}", type,
            x->dataType());
    length = checkedSum(length, x->lengthOf());
  }
  return length;
}

/// Calls `visit(array, stretch)` with the stretch of `flat` that belongs to each array, as a view
/// of the array's own shape.
void forEachStretch(const Context& block, kernels::Pieces arrays, const NDArray& flat,
                    FunctionRef<void(const NDArray&, const NDArray&)> visit) {
  const bool isRowMajor = block.intArg(0) == 'c';
  LongType start = 0;
  for (const NDArray* array : arrays) {
    if (array->isEmpty()) continue;

    const NDArray ordered = isRowMajor ? array->view() : views::transpose(*array);
    const NDArray stretch = views::slice(flat, 0, start, array->lengthOf());
    visit(ordered, views::reshape(stretch, ordered.dims()));
    start += array->lengthOf();
  }
}

}  // namespace

CUSTOM_OP_IMPL(flatten, -1, 1, false, 0, 1) {
  forEachStretch(block, block.inputs(), block.output(0),
                 [](const NDArray& x, const NDArray& stretch) { kernels::copy(x, stretch); });
  return Status::OK;
}

DECLARE_SHAPE_FN(flatten) {
  const LongType length = flattenedLength(block, block.width());
  return block.outputShapes(Shape::vector(block.input(0).dataType(), length));
}

DECLARE_TYPES(flatten) {
  shapes::movesAnyType(getOpDescriptor());
}

DESCRIBE_OP(flatten) {
  op.summary("All inputs in one vector, each read in row-major (99) or column-major (102) order.");
  op.inputs("x").output("y").intArg("order").gradient("flatten_bp");
}

CUSTOM_OP_IMPL(flatten_bp, -1, -1, false, 0, 1) {
  const int count = block.width() - 1;
  const NDArray grad = shapes::gradientOf({flattenedLength(block, count)}, block.input(count));
  forEachStretch(
      block, shapes::firstOutputs(block, count), grad,
      [](const NDArray& gradX, const NDArray& stretch) { kernels::copy(stretch, gradX); });
  return Status::OK;
}

DECLARE_SHAPE_FN(flatten_bp) {
  const int count = block.width() - 1;
  require(count > 0, "the inputs must be the arrays and then grad");
  shapes::gradientOf({flattenedLength(block, count)}, block.input(count));
  return shapes::shapesOfInputs(block, count);
}

DECLARE_TYPES(flatten_bp) {
  shapes::givesFloatGradients(getOpDescriptor());
}

DESCRIBE_OP(flatten_bp) {
  op.summary("The gradient of flatten: grad cut into the shapes of the inputs.");
  op.inputs("x").input("grad").outputs("grad_x").intArg("order");
}

}  // namespace sd::ops
