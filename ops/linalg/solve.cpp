// Square systems of equations, a x = b.
#include "blas/factorisations.h"
#include "blas/product.h"
#include "kernels/moving/copy.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

/// Input 1 is b, or for a gradient the solution x.
Shape solutionShape(const Context& block) {
  linalg::requireSquare("a", block.input(0));
  linalg::requireRightSides(block.input(0), block.input(1));
  return block.input(1).shape();
}

ShapeList* systemGradientShapes(Context& block) {
  linalg::requireGradient(block.input(2), solutionShape(block));
  return block.outputShapes(block.input(0).shape(), block.input(1).shape());
}

/// Writes db, and da = -db xᵀ, which is transposed if `isAdjoint`.
void writeSystemGradients(Context& block, const NDArray& db, bool isAdjoint) {
  blas::multiply(db, linalg::transposed(block.input(1)),
                 linalg::transposedIf(isAdjoint, block.output(0)), -1);
  kernels::copy(db, block.output(1));
}

NDArray solveByTriangle(const NDArray& a, bool isLower, bool isAdjoint, const NDArray& b) {
  return blas::solveTriangular(linalg::transposedIf(isAdjoint, a),
                               isLower != isAdjoint ? blas::Triangle::Lower : blas::Triangle::Upper,
                               b);
}

OpDescription& describeSystem(OpDescription& op) {
  op.input("a").shaped("[..., N, N]").input("b").shaped("[..., N, K]");
  return op.output("x").shaped("like b");
}

void describeSystemGradient(OpDescription& op) {
  op.input("a").input("x").input("grad").output("grad_a").output("grad_b").shaped("like x");
}

}  // namespace

CUSTOM_OP_IMPL(solve, 2, 1, false, 0, 0) {
  const blas::LuFactors lu(linalg::transposedIf(block.boolArg(0, false), block.input(0)));
  kernels::copy(lu.solve(block.input(1)), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(solve) {
  return block.outputShapes(solutionShape(block));
}

DECLARE_TYPES(solve) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(solve) {
  op.summary("Solves a x = b for x; under adjoint, with the transpose of a.");
  describeSystem(op).boolArg("adjoint", false).gradient("solve_bp").tensorflow("MatrixSolve");
}

CUSTOM_OP_IMPL(solve_bp, 3, 2, false, 0, 0) {
  const bool isAdjoint = block.boolArg(0, false);
  const blas::LuFactors lu(linalg::transposedIf(!isAdjoint, block.input(0)));
  writeSystemGradients(block, lu.solve(block.input(2)), isAdjoint);
  return Status::OK;
}

DECLARE_SHAPE_FN(solve_bp) {
  return systemGradientShapes(block);
}

DECLARE_TYPES(solve_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(solve_bp) {
  op.summary("The gradients of solve, from its result.").boolArg("adjoint", false);
  describeSystemGradient(op);
}

CUSTOM_OP_IMPL(triangular_solve, 2, 1, false, 0, 0) {
  kernels::copy(solveByTriangle(block.input(0), block.boolArg(0, true), block.boolArg(1, false),
                                block.input(1)),
                block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(triangular_solve) {
  return block.outputShapes(solutionShape(block));
}

DECLARE_TYPES(triangular_solve) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(triangular_solve) {
  op.summary("As solve, with the lower or the upper triangle of a alone.");
  describeSystem(op).boolArg("lower", true).boolArg("adjoint", false);
  op.gradient("triangular_solve_bp").tensorflow("MatrixTriangularSolve");
}

CUSTOM_OP_IMPL(triangular_solve_bp, 3, 2, false, 0, 0) {
  const bool isLower = block.boolArg(0, true);
  const bool isAdjoint = block.boolArg(1, false);
  writeSystemGradients(block, solveByTriangle(block.input(0), isLower, !isAdjoint, block.input(2)),
                       isAdjoint);
  linalg::copyBand(block.output(0), isLower ? linalg::kLowerTriangle : linalg::kUpperTriangle,
                   block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(triangular_solve_bp) {
  return systemGradientShapes(block);
}

DECLARE_TYPES(triangular_solve_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(triangular_solve_bp) {
  op.summary("The gradients of triangular_solve, from its result.");
  describeSystemGradient(op.boolArg("lower", true).boolArg("adjoint", false));
}

}  // namespace sd::ops
