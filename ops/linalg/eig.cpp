#include "blas/factorisations.h"
#include "kernels/moving/copy.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {

CUSTOM_OP_IMPL(eig, 1, 2, false, 0, 0) {
  const blas::Eigenpairs pairs = blas::eigenpairsOf(block.input(0));
  kernels::copy(views::permute(pairs.values, {1, 0}), block.output(0));
  kernels::copy(views::permute(pairs.vectors, {1, 2, 0}), block.output(1));
  return Status::OK;
}

DECLARE_SHAPE_FN(eig) {
  const NDArray& x = block.input(0);
  requireRank("x", x, 2);
  linalg::requireSquare("x", x);

  const LongType n = x.sizeAt(0);
  return block.outputShapes(linalg::batchShape(x, {n, 2}), linalg::batchShape(x, {n, n, 2}));
}

DECLARE_TYPES(eig) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(eig) {
  op.summary("The eigenvalues and right eigenvectors, with a last axis of (real, imaginary).");
  op.input("x").shaped("[N, N]");
  op.output("values").shaped("[N, 2]").output("vectors").shaped("[N, N, 2]");
}

}  // namespace sd::ops
