// The diagonal of an array of even rank: the elements whose two halves of indices are the same.
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

NDArray tensorDiagonalOf(const NDArray& array) {
  const int half = array.rankOf() / 2;
  Dims strides = array.strides().first(half);
  for (int axis = 0; axis < half; ++axis) strides[axis] += array.strides()[half + axis];
  return array.view(Shape(array.dataType(), array.dims().first(half), strides, 'c'));
}

Status placeOnTensorDiagonal(const NDArray& values, const NDArray& target) {
  if (target.isEmpty()) return Status::OK;

  target.nullify();
  tensorDiagonalOf(target).assign(values);
  return Status::OK;
}

Status takeTensorDiagonal(const NDArray& array, const NDArray& values) {
  values.assign(tensorDiagonalOf(array));
  return Status::OK;
}

Shape diagShape(const NDArray& x) {
  require(x.rankOf() <= 3, "x must have rank 3 or less, got shape {}", x.dims());

  const bool isVector =
      x.rankOf() < 2 || (x.rankOf() == 2 && (x.sizeAt(0) == 1 || x.sizeAt(1) == 1));
  const Dims half = isVector ? Dims{x.lengthOf()} : Dims(x.dims());
  Dims dims = half;
  dims.append(half);
  return {x.dataType(), dims, x.ordering()};
}

Shape diagPartShape(const NDArray& x) {
  const int rank = x.rankOf();
  require(rank == 2 || rank == 4 || rank == 6, "x must have rank 2, 4 or 6, got shape {}",
          x.dims());
  require(x.dims() == Dims::filled(rank, x.sizeAt(0)),
          "the axes of x must be equally long, got shape {}", x.dims());
  return {x.dataType(), x.dims().first(rank / 2), x.ordering()};
}

}  // namespace

CUSTOM_OP_IMPL(diag, 1, 1, false, 0, 0) {
  return placeOnTensorDiagonal(block.input(0), block.output(0));
}

DECLARE_SHAPE_FN(diag) {
  return block.outputShapes(diagShape(block.input(0)));
}

DECLARE_SAME_TYPE(diag)

DESCRIBE_OP(diag) {
  op.summary("Zeros of twice x's rank, with y[i, i] = x[i] for each list of indices i.");
  op.input("x").output("y").shaped("the axes of x twice; [N, N] for a row or column of N");
  op.gradient("diag_bp").tensorflow("Diag");
}

DECLARE_SYN(MatrixDiag, diag);

MATRIX_GRADIENT_OP_IMPL(diag_bp, diagShape, takeTensorDiagonal(block.input(1), block.output(0))) {
  op.summary("The gradient of diag.").input("x").input("grad").output("grad_x");
}

CUSTOM_OP_IMPL(diag_part, 1, 1, false, 0, 0) {
  return takeTensorDiagonal(block.input(0), block.output(0));
}

DECLARE_SHAPE_FN(diag_part) {
  return block.outputShapes(diagPartShape(block.input(0)));
}

DECLARE_SAME_TYPE(diag_part)

DESCRIBE_OP(diag_part) {
  op.summary("y[i] = x[i, i] for each list of indices i.");
  op.input("x").output("y").shaped("the first half of the axes of x");
  op.gradient("diag_part_bp").tensorflow("DiagPart");
}

DECLARE_SYN(DiagPart, diag_part);

MATRIX_GRADIENT_OP_IMPL(diag_part_bp, diagPartShape,
                        placeOnTensorDiagonal(block.input(1), block.output(0))) {
  op.summary("The gradient of diag_part.").input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
