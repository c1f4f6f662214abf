#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

Shape traceShape(const NDArray& x) {
  linalg::requireMatrices("x", x);
  return linalg::batchShape(x, {});
}

Status fillDiagonals(const NDArray& values, const NDArray& matrices) {
  matrices.nullify();
  kernels::copy(views::insertAxis(values, values.rankOf()), linalg::diagonalOf(matrices));
  return Status::OK;
}

}  // namespace

CUSTOM_OP_IMPL(trace, 1, 1, false, 0, 0) {
  const NDArray diagonals = linalg::diagonalOf(block.input(0));
  const kernels::DenseOutput sums(block.output(0), DOUBLE);
  kernels::reduce(kernels::Fold::Sum, diagonals, AxisSet::of({-1}, diagonals.rankOf()),
                  sums.array());
  sums.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(trace) {
  return block.outputShapes(traceShape(block.input(0)));
}

DECLARE_TYPES(trace) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(trace) {
  op.summary("The sum of each matrix's main diagonal.").gradient("trace_bp");
  op.input("x").shaped("[..., M, N]").output("y").shaped("x without its last two axes");
}

MATRIX_GRADIENT_OP_IMPL(trace_bp, traceShape, fillDiagonals(block.input(1), block.output(0))) {
  op.summary("The gradient of trace.").input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
