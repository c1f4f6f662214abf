#include <algorithm>

#include "blas/product.h"
#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "ops/linalg/contraction.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

DimSpan batchOrNone(const NDArray& factor) {
  return factor.dims().first(std::max(factor.rankOf() - 2, 0));
}

/// Every form of matmul as a product of matrices: a vector x is a row, and a vector y a column.
class MatmulCall {
 public:
  explicit MatmulCall(const Context& block, bool isDot = false)
      : alpha(block.floatArg(0, 1)),
        beta(block.floatArg(1, 0)),
        transposesX_(block.intArg(0, 0) != 0),
        transposesY_(block.intArg(1, 0) != 0),
        transposesZ_(block.intArg(2, 0) != 0) {
    const NDArray& x = block.input(0);
    const NDArray& y = block.input(1);
    require(x.rankOf() > 0 && y.rankOf() > 0, "x and y must not be scalars, got shapes {} and {}",
            x.dims(), y.dims());
    require(areBroadcastable(batchOrNone(x), batchOrNone(y)),
            "the batch axes of shapes {} and {} must broadcast", x.dims(), y.dims());

    // Two rows, or two columns, make a dot product when one of them is transposed.
    if (isDot) {
      transposesX_ = x.sizeAt(0) != 1;
      transposesY_ = !transposesX_;
    }
    isRow_ = x.rankOf() == 1;
    isColumn_ = y.rankOf() == 1;

    const LongType xDepth = x.sizeAt(transposesX_ && !isRow_ ? -2 : -1);
    const LongType yDepth = y.sizeAt(transposesY_ || isColumn_ ? -1 : -2);
    require(xDepth == yDepth, "the inner lengths {} and {} of shapes {} and {} must be equal",
            xDepth, yDepth, x.dims(), y.dims());

    dims = broadcastDims(batchOrNone(x), batchOrNone(y));
    if (!isRow_) dims.push_back(x.sizeAt(transposesX_ ? -1 : -2));
    if (!isColumn_) dims.push_back(y.sizeAt(transposesY_ ? -2 : -1));
    if (transposesZ_ && !isRow_ && !isColumn_) std::swap(dims[dims.size() - 2], dims.back());
  }

  /// Each takes an array shaped like x, y or z.
  NDArray left(const NDArray& x) const {
    return isRow_ ? views::insertAxis(x, 0) : linalg::transposedIf(transposesX_, x);
  }

  NDArray right(const NDArray& y) const {
    return isColumn_ ? views::insertAxis(y, 1) : linalg::transposedIf(transposesY_, y);
  }

  NDArray product(const NDArray& z) const {
    if (!isRow_ && !isColumn_) return linalg::transposedIf(transposesZ_, z);

    NDArray matrix = isColumn_ ? views::insertAxis(z, z.rankOf()) : z.view();
    return isRow_ ? views::insertAxis(matrix, matrix.rankOf() - 1) : std::move(matrix);
  }

  double alpha;
  double beta;
  Dims dims;

 private:
  bool transposesX_;
  bool transposesY_;
  bool transposesZ_;
  bool isRow_;
  bool isColumn_;
};

/// matmul_bp also differentiates the dot product of two rows or two columns, which matmul refuses.
MatmulCall differentiatedMatmul(const Context& block) {
  const NDArray& x = block.input(0);
  const bool areAlike = x.rankOf() == 2 && x.isSameShape(block.input(1)) &&
                        (block.intArg(0, 0) != 0) == (block.intArg(1, 0) != 0);
  return MatmulCall(block, areAlike && (x.sizeAt(0) == 1 || x.sizeAt(1) == 1));
}

/// c = alpha a b + beta c, where the products are summed over the batch axes that c lacks.
void multiplyAndSum(const NDArray& a, const NDArray& b, const NDArray& c, double alpha,
                    double beta) {
  const Dims batch = broadcastDims(linalg::batchOf(a), linalg::batchOf(b));
  if (linalg::batchOf(c) == batch) return blas::multiply(a, b, c, alpha, beta);

  // Each array gets the axes [..., rows, depth, columns], with size 1 on those that it lacks.
  const auto aligned = [&](const NDArray& matrices, int lacking) {
    NDArray view = views::insertAxis(matrices, matrices.rankOf() - 2 + lacking);
    while (view.rankOf() < batch.size() + 3) view = views::insertAxis(view, 0);
    return view;
  };
  const NDArray total = NDArray::uninitialized(Shape(computeType(c.dataType()), c.dims()));
  linalg::contract(aligned(a, 2), aligned(b, 0), aligned(total, 1));

  kernels::map(formula::scale, {total}, {beta == 0 ? c : total}, {alpha});
  if (beta != 0) kernels::map(formula::addScaled, {total, c}, {c}, {beta});
}

void describeMatmulArguments(OpDescription& op) {
  op.intArg("transpose_x", 0).intArg("transpose_y", 0).intArg("transpose_z", 0);
  op.floatArg("alpha", 1).floatArg("beta", 0);
}

}  // namespace

CUSTOM_OP_IMPL(matmul, 2, 1, false, 0, -2) {
  const MatmulCall call(block);
  requireOneType(block.input(0), block.input(1));
  blas::multiply(call.left(block.input(0)), call.right(block.input(1)),
                 call.product(block.output(0)), call.alpha, linalg::betaFor(block, 0, call.beta));
  return Status::OK;
}

DECLARE_SHAPE_FN(matmul) {
  const NDArray& x = block.input(0);
  const NDArray& y = block.input(1);
  const char order = x.ordering() == 'c' && y.ordering() == 'c' ? 'c' : 'f';
  return block.outputShapes(
      Shape(std::max(x.dataType(), y.dataType()), MatmulCall(block).dims, order));
}

DECLARE_TYPES(matmul) {
  allowNumberTypes(getOpDescriptor());
}

DESCRIBE_OP(matmul) {
  op.summary("alpha times the matrix product of x and y, plus beta times what the output held.");
  op.input("x").operand().shaped("[..., M, K] or [K], after transpose_x");
  op.input("y").operand().shaped("[..., K, N] or [K], after transpose_y");
  op.about("the axes before the last two broadcast with those of x");
  op.output("z").shaped("[..., M, N] before transpose_z, without the axis that a vector lacks");
  describeMatmulArguments(op);
  op.promotes(OpFacts::Promotion::Always).gradient("matmul_bp").onnx("MatMul");
  op.tensorflow("MatMul").tensorflow("BatchMatMul").tensorflow("BatchMatMulV2");
}

DECLARE_SYN(mMul, matmul);
DECLARE_SYN(mmul, matmul);
DECLARE_SYN(gemm, matmul);
DECLARE_SYN(gemv, matmul);
DECLARE_SYN(dot, matmul);

CUSTOM_OP_IMPL(matmul_bp, 3, 2, false, 0, -2) {
  const MatmulCall call = differentiatedMatmul(block);
  const NDArray g = call.product(views::broadcast(block.input(2), call.dims));

  multiplyAndSum(g, linalg::transposed(call.right(block.input(1))), call.left(block.output(0)),
                 call.alpha, linalg::betaFor(block, 0, call.beta));
  multiplyAndSum(linalg::transposed(call.left(block.input(0))), g, call.right(block.output(1)),
                 call.alpha, linalg::betaFor(block, 1, call.beta));
  return Status::OK;
}

DECLARE_SHAPE_FN(matmul_bp) {
  const NDArray& x = block.input(0);
  const NDArray& g = block.input(2);
  const Shape result(x.dataType(), differentiatedMatmul(block).dims);

  requireOneType(x, block.input(1));
  requireOneType(x, g);
  if (!g.shape().isScalarLike()) linalg::requireGradient(g, result);
  return block.outputShapes(x.shape(), block.input(1).shape());
}

DECLARE_TYPES(matmul_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(matmul_bp) {
  op.summary("The gradients of matmul. A single grad stands for that of every element.");
  op.input("x").input("y").input("grad").output("grad_x").output("grad_y");
  describeMatmulArguments(op);
}

}  // namespace sd::ops
