// Symmetric positive definite matrices.
#include "blas/factorisations.h"
#include "blas/product.h"
#include "formulas/arithmetic.h"
#include "formulas/exp_log.h"
#include "kernels/elementwise/map.h"
#include "kernels/reducing/reduce.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

/// A matrix that was computed to be symmetric may miss by its rounding errors.
NDArray factorSymmetric(const NDArray& x) {
  linalg::requireSquare("x", x);
  return blas::choleskyFactorOf(x, isHalfPrecision(x.dataType()) ? 1e-2 : 1e-5);
}

}  // namespace

OP_IMPL(cholesky, 1, 1, true) {
  blas::transposeUpperTriangle(factorSymmetric(block.input(0)), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(cholesky) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(cholesky) {
  op.summary("The lower triangular l whose product with its transpose is x.");
  op.input("x").shaped("[..., N, N]").output("l").gradient("cholesky_bp").tensorflow("Cholesky");
}

OP_IMPL(cholesky_bp, 2, 1, false) {
  const NDArray& l = block.input(0);
  linalg::requireSquare("l", l);
  linalg::requireGradient(block.input(1), l.shape());

  // With p the lower half of lᵀ g, the gradient is the symmetric part of l⁻ᵀ p l⁻¹.
  const NDArray upper = linalg::transposed(l);
  const NDArray p = linalg::workspaceFor(l, {l.sizeAt(-1), l.sizeAt(-1)});
  blas::multiply(upper, block.input(1), p, 0.5);
  linalg::copyBand(p, linalg::kLowerTriangle, p);
  const NDArray diagonal = linalg::diagonalOf(p);
  kernels::map(formula::scale, {diagonal}, {diagonal}, {0.5});

  const NDArray left = blas::solveTriangular(upper, blas::Triangle::Upper, p);
  const NDArray half =
      blas::solveTriangular(upper, blas::Triangle::Upper, linalg::transposed(left));
  kernels::map(formula::add, {half, linalg::transposed(half)}, {block.output(0)});
  return Status::OK;
}

DECLARE_TYPES(cholesky_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(cholesky_bp) {
  op.summary("The gradient of cholesky, which is symmetric, from its result.");
  op.input("l").input("grad").output("grad_x");
}

CUSTOM_OP_IMPL(logdet, 1, 1, false, 0, 0) {
  const NDArray diagonals = linalg::diagonalOf(factorSymmetric(block.input(0)));
  const NDArray sums = linalg::workspaceFor(block.input(0), {});
  kernels::reduce(kernels::Fold::Sum, formula::log, {diagonals},
                  AxisSet::of({-1}, diagonals.rankOf()), sums);
  kernels::map(formula::scale, {sums}, {block.output(0)}, {2});
  return Status::OK;
}

DECLARE_SHAPE_FN(logdet) {
  linalg::requireSquare("x", block.input(0));
  return block.outputShapes(linalg::batchShape(block.input(0), {}));
}

DECLARE_TYPES(logdet) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(logdet) {
  op.summary("The logarithm of the determinant of each symmetric positive definite matrix.");
  op.input("x").shaped("[..., N, N]").output("y").shaped("x without its last two axes");
  op.gradient("log_matrix_determinant_bp");
}

}  // namespace sd::ops
