#include "blas/factorisations.h"
#include "blas/product.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {

OP_IMPL(matrix_inverse, 1, 1, true) {
  linalg::requireSquare("x", block.input(0));
  blas::copyMatrices(blas::LuFactors(block.input(0)).inverse(), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(matrix_inverse) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(matrix_inverse) {
  op.summary("The inverse of each matrix.").input("x").shaped("[..., N, N]").output("y");
  op.gradient("matrix_inverse_bp").tensorflow("MatrixInverse").tensorflow("BatchMatrixInverse");
}

OP_IMPL(matrix_inverse_bp, 2, 1, false) {
  const NDArray& y = block.input(0);
  linalg::requireSquare("y", y);
  linalg::requireGradient(block.input(1), y.shape());

  const NDArray transpose = linalg::transposed(y);
  blas::multiply(linalg::times(transpose, block.input(1)), transpose, block.output(0), -1);
  return Status::OK;
}

DECLARE_TYPES(matrix_inverse_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(matrix_inverse_bp) {
  op.summary("The gradient of matrix_inverse, from its result.");
  op.input("y").input("grad").output("grad_x");
}

}  // namespace sd::ops
