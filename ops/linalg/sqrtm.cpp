#include "blas/factorisations.h"
#include "kernels/moving/copy.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(sqrtm, 1, 1, false, 0, 0) {
  linalg::requireSquare("x", block.input(0));
  kernels::copy(blas::squareRootOf(block.input(0)), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(sqrtm) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(sqrtm) {
  op.summary("The principal real square root of each matrix.");
  op.input("x").shaped("[..., N, N]").output("y");
  op.gradient("sqrtm_bp").tensorflow("MatrixSquareRoot");
}

CONFIGURABLE_OP_IMPL(sqrtm_bp, 2, 1, false, 0, 0) {
  const NDArray& x = block.input(0);
  linalg::requireSquare("x", x);
  linalg::requireGradient(block.input(1), x.shape());

  const LongType n = x.sizeAt(-1);
  const int last = x.rankOf() - 1;
  const auto quarter = [&](const NDArray& matrices, int row, int column) {
    return views::slice(views::slice(matrices, last - 1, row * n, n), last, column * n, n);
  };

  // The root of [xᵀ, g; 0, xᵀ] has the gradient where g stood.
  const LongType order = checkedProduct(2, n);
  const NDArray joined = linalg::workspaceFor(x, {order, order});
  kernels::copy(linalg::transposed(x), quarter(joined, 0, 0));
  kernels::copy(linalg::transposed(x), quarter(joined, 1, 1));
  kernels::copy(block.input(1), quarter(joined, 0, 1));
  quarter(joined, 1, 0).nullify();
  kernels::copy(quarter(blas::squareRootOf(joined), 0, 1), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(sqrtm_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(sqrtm_bp) {
  op.summary("The gradient of sqrtm, for matrices that are not singular.");
  op.input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
