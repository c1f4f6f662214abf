#include "blas/factorisations.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {

CUSTOM_OP_IMPL(lu, 1, 2, false, 0, 0) {
  const blas::LuFactors factors(block.input(0));

  const NDArray pivots = kernels::contiguous(linalg::diagonalOf(factors.factors()), DOUBLE);
  const LongType n = pivots.sizeAt(-1);
  const double* values = pivots.data<double>();
  for (LongType k = 0; k < pivots.lengthOf(); ++k) {
    if (values[k] != 0) continue;
    require(k % n == n - 1, "matrix {} is singular: column {} has no pivot", k / n, k % n);
  }

  kernels::copy(factors.factors(), block.output(0));
  kernels::copy(factors.permutations(), block.output(1));
  return Status::OK;
}

DECLARE_SHAPE_FN(lu) {
  const NDArray& x = block.input(0);
  linalg::requireSquare("x", x);

  const LongType code = block.intArg(0, INT32);
  require(code == INT32 || code == INT64, "index_dtype must be 9 (int32) or 10 (int64), got {}",
          code);
  return block.outputShapes(x.shape(),
                            linalg::batchShape(x, {x.sizeAt(-1)}).dense(dataTypeFromCode(code)));
}

DECLARE_TYPES(lu) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_FLOATS})
      ->setAllowedOutputTypes(0, {ALL_FLOATS})
      ->setAllowedOutputTypes(1, {ALL_INDICES});
}

DESCRIBE_OP(lu) {
  op.summary("Triangular factors L and U in one matrix: row i of their product is row p[i] of x.");
  op.input("x").shaped("[..., N, N]").output("lu").shaped("like x");
  op.output("p").shaped("[..., N]").typed("given by index_dtype");
  op.intArg("index_dtype", INT32).dtypeCode().tensorflow("Lu");
}

}  // namespace sd::ops
