#include "formulas/comparisons.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"
#include "ops/elementwise/truth_mask.h"

namespace sd::ops {
namespace {

/// The condition as bools that broadcast to x: one for all of it, each element or each slice.
NDArray selectionMask(const NDArray& condition, const NDArray& x) {
  const NDArray mask = convertedTo(BOOL, condition);
  if (condition.isSameShape(x) || condition.lengthOf() == 1) return mask.view();

  Dims dims = Dims::filled(x.rankOf(), 1);
  dims[0] = x.sizeAt(0);
  return views::reshape(mask, dims);
}

ShapeList* selectionShape(Context& block) {
  const NDArray& condition = block.input(0);
  const NDArray& x = block.input(1);
  const NDArray& y = block.input(2);
  if (x.isEmpty()) return block.outputShapes(x.shape());

  requireShapeLike("y", y, "x", x);
  require(condition.isSameShape(x) || condition.lengthOf() == 1 ||
              (x.rankOf() > 0 && condition.lengthOf() == x.sizeAt(0)),
          "the condition must be a scalar, have the shape {} of x, or have an element for each "
          "index of its first axis, got shape {}",
          x.dims(), condition.dims());
  return block.outputShapes(x.shape());
}

Status selectElements(Context& block) {
  const NDArray& x = block.input(1);
  if (x.isEmpty()) return Status::OK;

  kernels::map(formula::select,
               {selectionMask(block.input(0), x), x, convertedTo(x.dataType(), block.input(2))},
               {block.output(0)}, {}, x.dataType());
  return Status::OK;
}

/// Whether x and y are given, and not the condition alone.
bool hasAlternatives(Context& block) {
  require(block.width() == 1 || block.width() == 3, "it takes 1 or 3 inputs, got {}",
          block.width());
  return block.width() == 3;
}

/// x[condition] = y.
void assignMasked(const TruthMask& mask, const NDArray& x, const NDArray& y, const NDArray& z) {
  const NDArray values = convertedTo(x.dataType(), y);
  if (y.shape().isScalarLike()) {
    return kernels::map(formula::select, {mask.flags(), values, x}, {z}, {}, x.dataType());
  }

  require(y.lengthOf() >= mask.count(), "y must have a value for each of {} true elements, got {}",
          mask.count(), y.lengthOf());
  const kernels::DenseOutput result(z, x.dataType());
  kernels::copy(x, result.array());
  mask.expand(values, result.array());
  result.commit();
}

void describeWhereInputs(OpDescription& op) {
  op.input("condition").optionalInput("x").operand().optionalInput("y").operand();
}

}  // namespace

CUSTOM_OP_IMPL(select, 3, 1, false, 0, 0) {
  return selectElements(block);
}

DECLARE_SHAPE_FN(select) {
  // Unlike Where, it checks y beside an empty x too.
  requireShapeLike("y", block.input(2), "x", block.input(1));
  return selectionShape(block);
}

DECLARE_TYPES(select) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})
      ->setAllowedInputTypes(0, BOOL)
      ->setAllowedOutputTypes(INHERIT);
}

DESCRIBE_OP(select) {
  op.summary("x where the condition is true, else y.");
  op.input("condition").shaped("that of x, or an element for each index of axis 0, or one for all");
  op.input("x").operand().input("y").operand().output("z").shaped("like x");
  op.gradient("select_bp").tensorflow("Select");
}

CUSTOM_OP_IMPL(select_bp, 4, 2, false, 0, 0) {
  const NDArray& grad = block.input(3);
  if (grad.isEmpty()) return Status::OK;

  const NDArray mask = selectionMask(block.input(0), grad);
  const kernels::Literal zero(0);
  kernels::map(formula::select, {mask, grad, zero}, {block.output(0)}, {}, grad.dataType());
  kernels::map(formula::select, {mask, zero, grad}, {block.output(1)}, {}, grad.dataType());
  return Status::OK;
}

DECLARE_SHAPE_FN(select_bp) {
  const NDArray& x = block.input(1);
  const NDArray& y = block.input(2);
  requireShapeLike("y", y, "x", x);
  requireShapeLike("grad", block.input(3), "x", x);
  selectionShape(block);
  return block.outputShapes(x.shape(), y.shape());
}

DECLARE_TYPES(select_bp) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_FLOATS})
      ->setAllowedInputTypes(0, {ALL_NUMBERS_AND_BOOL})
      ->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(select_bp) {
  op.summary("The gradients of select, and of Where with three inputs.");
  op.input("condition").input("x").input("y").input("grad");
  op.output("grad_x").output("grad_y");
}

CUSTOM_OP_IMPL(Where, 1, 1, false, 0, 0) {
  if (hasAlternatives(block)) return selectElements(block);
  if (block.output(0).isEmpty()) return Status::OK;

  const kernels::DenseOutput coordinates(block.output(0), INT64);
  TruthMask(block.input(0)).writeCoordinates(coordinates.data<LongType>());
  coordinates.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(Where) {
  if (hasAlternatives(block)) return selectionShape(block);

  const NDArray& condition = block.input(0);
  const LongType count = TruthMask(condition).count();
  return block.outputShapes(count == 0 ? Shape::shapeless(INT64)
                                       : Shape(INT64, {count, condition.rankOf()}));
}

DECLARE_TYPES(Where) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})
      ->setAllowedOutputTypes({ALL_NUMBERS});
}

DESCRIBE_OP(Where) {
  op.summary(
      "The coordinates of the true elements, one row for each; or, with x and y, as select.");
  describeWhereInputs(op);
  op.output("z").shaped("[true elements, rank], or like x").typed("int64, or like x");
  op.gradient("select_bp").tensorflow("Where");
}

CUSTOM_OP_IMPL(where_np, -1, 1, false, 0, 0) {
  const NDArray& condition = block.input(0);
  if (hasAlternatives(block)) {
    const NDArray& x = block.input(1);
    if (x.isEmpty() || !condition.isSameShape(x)) return selectElements(block);

    assignMasked(TruthMask(condition), x, block.input(2), block.output(0));
    return Status::OK;
  }

  const TruthMask mask(condition);
  if (mask.count() == 0) return Status::OK;

  const NDArray coordinates =
      NDArray::uninitialized(Shape(INT64, {mask.count(), condition.rankOf()}));
  mask.writeCoordinates(coordinates.data<LongType>());
  for (int axis = 0; axis < condition.rankOf(); ++axis) {
    kernels::copy(views::pick(coordinates, 1, axis), block.output(axis));
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(where_np) {
  const NDArray& condition = block.input(0);
  if (hasAlternatives(block)) {
    const NDArray& x = block.input(1);
    return condition.isSameShape(x) ? block.outputShapes(x.shape()) : selectionShape(block);
  }

  const LongType count = TruthMask(condition).count();
  if (count == 0) return block.outputShapes(Shape::shapeless(INT64));

  ShapeList* shapes = block.outputShapes();
  for (int axis = 0; axis < condition.rankOf(); ++axis)
    shapes->push_back(Shape::vector(INT64, count));
  return shapes;
}

DECLARE_TYPES(where_np) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})
      ->setAllowedInputTypes(0, BOOL)
      ->setAllowedInputTypes(1, {ALL_NUMBERS})
      ->setAllowedOutputTypes({ALL_NUMBERS});
}

DESCRIBE_OP(where_np) {
  op.summary(
      "The coordinates of the true elements, one vector for each axis; or, with x "
      "and y, x after x[condition] = y. A condition of another shape than x selects "
      "slices.");
  describeWhereInputs(op);
  op.outputs("z").shaped("[true elements], or like x").typed("int64, or like x");
}

}  // namespace sd::ops
