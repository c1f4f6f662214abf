#include "ops/common/checks.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"

namespace sd::ops {
namespace {

LongType flattenedLength(const Context& block, int count) {
  LongType length = 0;
  for (const NDArray* x : block.inputs().first(count)) {
    requireOneType(block.input(0), *x);
    length = checkedSum(length, x->lengthOf());
  }
  return length;
}

/// Calls `visit(array, section)` with the section of `flat` that belongs to each array, as a view
/// of the array's own shape.
void forEachSection(const Context& block, kernels::Pieces arrays, const NDArray& flat,
                    FunctionRef<void(const NDArray&, const NDArray&)> visit) {
  const bool isRowMajor = block.intArg(0) == 'c';
  LongType start = 0;
  for (const NDArray* array : arrays) {
    if (array->isEmpty()) continue;

    const NDArray ordered = isRowMajor ? array->view() : views::transpose(*array);
    const NDArray section = views::slice(flat, 0, start, array->lengthOf());
    visit(ordered, views::reshape(section, ordered.dims()));
    start += array->lengthOf();
  }
}

}  // namespace

CUSTOM_OP_IMPL(flatten, -1, 1, false, 0, 1) {
  forEachSection(block, block.inputs(), block.output(0),
                 [](const NDArray& x, const NDArray& section) { kernels::copy(x, section); });
  return Status::OK;
}

DECLARE_SHAPE_FN(flatten) {
  const LongType length = flattenedLength(block, block.width());
  return block.outputShapes(Shape::vector(block.input(0).dataType(), length));
}

DECLARE_TYPES(flatten) {
  shapes::allowCopyTypes(getOpDescriptor());
}

DESCRIBE_OP(flatten) {
  op.summary("The elements of all inputs in one vector.").gradient("flatten_bp");
  op.inputs("x").operand().promotes(OpFacts::Promotion::Always).output("y").shaped("[elements]");
  op.intArg("order").about("each is read in row-major (99) or column-major (102) order");
}

CUSTOM_OP_IMPL(flatten_bp, -1, -1, false, 0, 1) {
  const int count = block.width() - 1;
  const NDArray grad = shapes::gradientOf({flattenedLength(block, count)}, block.input(count));
  forEachSection(
      block, shapes::firstOutputs(block, count), grad,
      [](const NDArray& gradX, const NDArray& section) { kernels::copy(section, gradX); });
  return Status::OK;
}

DECLARE_SHAPE_FN(flatten_bp) {
  const int count = block.width() - 1;
  require(count > 0, "the inputs must be the arrays and then grad");
  return shapes::gradientShapes(block, {flattenedLength(block, count)}, block.input(count), count);
}

DECLARE_TYPES(flatten_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(flatten_bp) {
  op.summary("The gradient of flatten: grad cut into the shapes of the inputs.");
  op.inputs("x").input("grad").outputs("grad_x").intArg("order").about("as for flatten");
}

}  // namespace sd::ops
