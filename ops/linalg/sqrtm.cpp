#include "blas/factorisations.h"
#include "kernels/activation.h"
#include "kernels/copy.h"
#include "ndops/op.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(sqrtm, 1, 1, false, 0, 0) {
  linalg::requireSquare("x", block.input(0));
  kernels::copy(blas::squareRootOf(block.input(0)), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(sqrtm) {
  kernels::allowFloats(getOpDescriptor());
}

DESCRIBE_OP(sqrtm) {
  op.summary("The principal real square root of each matrix.");
  op.input("x").output("y").tensorflow("MatrixSquareRoot");
}

}  // namespace sd::ops
