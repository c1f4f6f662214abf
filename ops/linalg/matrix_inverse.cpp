#include "blas/factorisations.h"
#include "blas/product.h"
#include "kernels/elementwise/map.h"
#include "ndops/op.h"
#include "ops/common/dtype_rules.h"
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
  op.summary("The inverse of each matrix.").input("x").output("y").gradient("matrix_inverse_bp");
  op.tensorflow("MatrixInverse").tensorflow("BatchMatrixInverse");
}

OP_IMPL(matrix_inverse_bp, 2, 1, false) {
  const NDArray& y = block.input(0);
  linalg::requireSquare("y", y);
  linalg::requireGradient(block.input(1), y.shape());

  const NDArray turned = linalg::transposed(y);
  blas::multiply(linalg::times(turned, block.input(1)), turned, block.output(0), -1);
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
