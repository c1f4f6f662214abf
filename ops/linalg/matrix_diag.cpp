// Making, taking and replacing the main diagonal of each matrix.
#include <algorithm>

#include "kernels/moving/copy.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

Status placeOnDiagonals(const NDArray& values, const NDArray& matrices) {
  matrices.nullify();
  kernels::copy(values, linalg::diagonalOf(matrices));
  return Status::OK;
}

Status takeDiagonals(const NDArray& matrices, const NDArray& values) {
  kernels::copy(linalg::diagonalOf(matrices), values);
  return Status::OK;
}

Shape matrixDiagShape(const NDArray& diagonal) {
  require(!diagonal.isScalar(), "diagonal must be more than a single number, got shape {}",
          diagonal.dims());
  Dims dims = diagonal.dims();
  dims.push_back(dims.back());
  return {diagonal.dataType(), dims, diagonal.ordering()};
}

Shape diagonalsShape(const NDArray& x) {
  linalg::requireMatrices("x", x);
  return linalg::batchShape(x, {std::min(x.sizeAt(-2), x.sizeAt(-1))});
}

}  // namespace

CUSTOM_OP_IMPL(matrix_diag, 1, 1, false, 0, 0) {
  return placeOnDiagonals(block.input(0), block.output(0));
}

DECLARE_SHAPE_FN(matrix_diag) {
  return block.outputShapes(matrixDiagShape(block.input(0)));
}

DECLARE_SAME_TYPE(matrix_diag)

DESCRIBE_OP(matrix_diag) {
  op.summary("A diagonal matrix for each vector along the last axis.");
  op.input("diagonal").shaped("[..., N]").output("y").shaped("[..., N, N]");
  op.gradient("matrix_diag_bp").tensorflow("MatrixDiag").tensorflow("BatchMatrixDiag");
}

MATRIX_GRADIENT_OP_IMPL(matrix_diag_bp, matrixDiagShape,
                        takeDiagonals(block.input(1), block.output(0))) {
  op.summary("The gradient of matrix_diag.");
  op.input("diagonal").input("grad").output("grad_diagonal");
}

CUSTOM_OP_IMPL(matrix_diag_part, 1, 1, false, 0, 0) {
  return takeDiagonals(block.input(0), block.output(0));
}

DECLARE_SHAPE_FN(matrix_diag_part) {
  return block.outputShapes(diagonalsShape(block.input(0)));
}

DECLARE_SAME_TYPE(matrix_diag_part)

DESCRIBE_OP(matrix_diag_part) {
  op.summary("The main diagonal of each matrix.");
  op.input("x").shaped("[..., M, N]").output("y").shaped("[..., min(M, N)]");
  op.gradient("matrix_diag_part_bp").tensorflow("MatrixDiagPart");
}

MATRIX_GRADIENT_OP_IMPL(matrix_diag_part_bp, diagonalsShape,
                        placeOnDiagonals(block.input(1), block.output(0))) {
  op.summary("The gradient of matrix_diag_part.").input("x").input("grad").output("grad_x");
}

CONFIGURABLE_OP_IMPL(matrix_set_diag, 2, 1, false, 0, 0) {
  const NDArray& x = block.input(0);
  const NDArray& diagonal = block.input(1);
  const Shape expected = diagonalsShape(x);
  requireOneType(x, diagonal);
  requireDims("diagonal", diagonal, expected.dims());

  kernels::copy(x, block.output(0));
  kernels::copy(diagonal, linalg::diagonalOf(block.output(0)));
  return Status::OK;
}

DECLARE_SAME_TYPE(matrix_set_diag)

DESCRIBE_OP(matrix_set_diag) {
  op.summary("x with the main diagonal of each matrix replaced.");
  op.input("x").operand().shaped("[..., M, N]").output("y");
  op.input("diagonal").operand().shaped("[..., min(M, N)]");
  op.promotes(OpFacts::Promotion::Always).gradient("matrix_set_diag_bp");
  op.tensorflow("MatrixSetDiag").tensorflow("BatchMatrixSetDiag");
}

DECLARE_SYN(MatrixSetDiag, matrix_set_diag);

CUSTOM_OP_IMPL(matrix_set_diag_bp, 1, 2, false, 0, 0) {
  kernels::copy(block.input(0), block.output(0));
  linalg::diagonalOf(block.output(0)).nullify();
  return takeDiagonals(block.input(0), block.output(1));
}

DECLARE_SHAPE_FN(matrix_set_diag_bp) {
  return block.outputShapes(block.input(0).shape(), diagonalsShape(block.input(0)));
}

DECLARE_TYPES(matrix_set_diag_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(matrix_set_diag_bp) {
  op.summary("The gradients of matrix_set_diag.");
  op.input("grad").shaped("[..., M, N]").output("grad_x").shaped("like grad");
  op.output("grad_diagonal").shaped("[..., min(M, N)]");
}

}  // namespace sd::ops
