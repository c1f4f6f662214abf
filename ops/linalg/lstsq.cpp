#include "blas/factorisations.h"
#include "blas/product.h"
#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

/// The penalty on the solution's squared length, which counts only under `fast`.
double ridgeOf(const Context& block) {
  return block.boolArg(0, true) ? block.floatArg(0, 0) : 0;
}

/// Solves with the smaller of aᵀ a and a aᵀ, plus the ridge on its diagonal.
class NormalEquations {
 public:
  NormalEquations(const NDArray& a, double ridge) : isTall_(a.sizeAt(-2) >= a.sizeAt(-1)) {
    const NDArray gram =
        linalg::times(linalg::transposedIf(isTall_, a), linalg::transposedIf(!isTall_, a));
    const NDArray diagonal = linalg::diagonalOf(gram);
    kernels::map(formula::add, {diagonal, NDArray::scalar(ridge)}, {diagonal});
    blas::factorCholesky(gram);
    factor_ = linalg::transposed(gram);
  }

  bool isTall() const { return isTall_; }

  NDArray solve(const NDArray& b) const {
    return blas::solveTriangular(linalg::transposed(factor_), blas::Triangle::Upper,
                                 blas::solveTriangular(factor_, blas::Triangle::Lower, b));
  }

 private:
  bool isTall_;
  NDArray factor_;
};

Shape leastSquaresShape(const Context& block) {
  const NDArray& a = block.input(0);
  const NDArray& b = block.input(1);
  linalg::requireMatrices("a", a);
  linalg::requireRightSides(a, b);
  if (a.isEmpty() || b.isEmpty()) return Shape::shapeless(a.dataType());
  return linalg::batchShape(b, {a.sizeAt(-1), b.sizeAt(-1)});
}

Status fitLeastSquares(Context& block) {
  const NDArray& a = block.input(0);
  const NDArray& b = block.input(1);
  const NDArray& x = block.output(0);
  if (x.isEmpty()) return Status::OK;

  // The normal equations square the condition number, which only a ridge keeps in bounds.
  if (ridgeOf(block) == 0) {
    kernels::copy(blas::solveLeastSquares(a, b), x);
  } else if (const NormalEquations normal(a, ridgeOf(block)); normal.isTall()) {
    kernels::copy(normal.solve(linalg::times(linalg::transposed(a), b)), x);
  } else {
    blas::multiply(linalg::transposed(a), normal.solve(b), x);
  }
  return Status::OK;
}

void describeLeastSquaresArguments(OpDescription& op) {
  op.floatArg("l2_regularizer", 0).boolArg("fast", true).about("whether l2_regularizer counts");
}

void describeLeastSquares(OpDescription& op) {
  op.summary("The shortest x that brings a x closest to b, perhaps with an L2 penalty on x.");
  op.input("a").shaped("[..., M, N]").input("b").shaped("[..., M, K]");
  describeLeastSquaresArguments(op.output("x").shaped("[..., N, K]").gradient("lstsq_bp"));
}

}  // namespace

CUSTOM_OP_IMPL(lstsq, 2, 1, false, 0, 0) {
  return fitLeastSquares(block);
}

DECLARE_SHAPE_FN(lstsq) {
  return block.outputShapes(leastSquaresShape(block));
}

DECLARE_TYPES(lstsq) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(lstsq) {
  describeLeastSquares(op);
}

DECLARE_SYN(MatrixSolveLs, lstsq);

CUSTOM_OP_IMPL(solve_ls, 2, 1, false, 0, 0) {
  return fitLeastSquares(block);
}

DECLARE_SHAPE_FN(solve_ls) {
  return block.outputShapes(leastSquaresShape(block));
}

DECLARE_TYPES(solve_ls) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(solve_ls) {
  describeLeastSquares(op);
}

CUSTOM_OP_IMPL(lstsq_bp, 4, 2, false, 0, 0) {
  using linalg::times;
  using linalg::transposed;
  const NDArray& a = block.input(0);
  const NDArray& b = block.input(1);
  const NDArray& x = block.input(2);
  const NDArray& g = block.input(3);
  if (x.isEmpty()) {
    block.output(0).nullify();
    block.output(1).nullify();
    return Status::OK;
  }

  // Either way the gradient of a is left rightᵀ - db xᵀ.
  const NormalEquations normal(a, ridgeOf(block));
  NDArray db;
  NDArray left;
  NDArray right;
  if (normal.isTall()) {
    right = normal.solve(g);
    db = times(a, right);
    left = b.cast(db.dataType());
    blas::multiply(a, x, left, -1, 1);
  } else {
    left = normal.solve(b);
    db = normal.solve(times(a, g));
    right = g.cast(db.dataType());
    blas::multiply(transposed(a), db, right, -1, 1);
  }

  kernels::map(formula::subtract, {times(left, transposed(right)), times(db, transposed(x))},
               {block.output(0)});
  kernels::copy(db, block.output(1));
  return Status::OK;
}

DECLARE_SHAPE_FN(lstsq_bp) {
  const Shape result = leastSquaresShape(block);
  require(block.input(2).shape().hasSameDims(result), "x must have shape {}, got {}", result.dims(),
          block.input(2).dims());
  linalg::requireGradient(block.input(3), result);
  return block.outputShapes(block.input(0).shape(), block.input(1).shape());
}

DECLARE_TYPES(lstsq_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(lstsq_bp) {
  op.summary("The gradients of lstsq and solve_ls, for an a of full rank or with a penalty.");
  op.input("a").input("b").input("x").input("grad").output("grad_a").output("grad_b");
  describeLeastSquaresArguments(op);
}

}  // namespace sd::ops
