#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"
#include "ndops/op.h"
#include "ops/common/dtype_rules.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

Shape traceShape(const Context& block) {
  linalg::requireMatrices("x", block.input(0));
  return linalg::batchShape(block.input(0), {});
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
  return block.outputShapes(traceShape(block));
}

DECLARE_TYPES(trace) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(trace) {
  op.summary("The sum of each matrix's main diagonal.").input("x").output("y");
  op.gradient("trace_bp");
}

CUSTOM_OP_IMPL(trace_bp, 2, 1, false, 0, 0) {
  const NDArray& g = block.input(1);
  block.output(0).nullify();
  kernels::copy(views::insertAxis(g, g.rankOf()), linalg::diagonalOf(block.output(0)));
  return Status::OK;
}

DECLARE_SHAPE_FN(trace_bp) {
  linalg::requireGradient(block.input(1), traceShape(block));
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(trace_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(trace_bp) {
  op.summary("The gradient of trace.").input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
