#include <algorithm>

#include "blas/factorisations.h"
#include "blas/product.h"
#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

/// The factors of 1 or -1, for the columns of q and the rows of r, that turn LAPACK's signs into
/// libnd4j's. There each of the first M - 1 columns is reflected, to the sign of x's own diagonal.
NDArray qrSigns(const NDArray& x, const blas::QrFactors& factors) {
  const NDArray wanted = kernels::contiguous(linalg::diagonalOf(x), DOUBLE);
  const NDArray found = kernels::contiguous(linalg::diagonalOf(factors.r), DOUBLE);
  const NDArray reflections = kernels::contiguous(factors.reflections, DOUBLE);
  const LongType m = x.sizeAt(-2);
  const LongType p = wanted.sizeAt(-1);

  NDArray signs = wanted.ulike();
  for (LongType first = 0; first < signs.lengthOf(); first += p) {
    // The last column of a square q makes up for the others in its determinant.
    bool lastFlips = false;
    for (LongType k = first; k < first + p; ++k) {
      const bool isLast = k - first == m - 1;
      const bool flips =
          isLast ? lastFlips : (wanted.data<double>()[k] > 0) != (found.data<double>()[k] > 0);
      lastFlips = lastFlips != (flips == (reflections.data<double>()[k] != 0));
      signs.data<double>()[k] = flips ? -1 : 1;
    }
  }
  return signs;
}

ShapeList* qrShapes(Context& block) {
  const NDArray& x = block.input(0);
  linalg::requireMatrices("x", x);

  const LongType m = x.sizeAt(-2);
  const LongType n = x.sizeAt(-1);
  const LongType inner = block.boolArg(0, false) ? m : std::min(m, n);
  return block.outputShapes(linalg::batchShape(x, {m, inner}), linalg::batchShape(x, {inner, n}));
}

}  // namespace

CUSTOM_OP_IMPL(qr, 1, 2, false, 0, 0) {
  const NDArray& x = block.input(0);
  const blas::QrFactors factors =
      blas::factorQr(x, block.boolArg(0, false) ? blas::Basis::Full : blas::Basis::Reduced);

  const NDArray signs = qrSigns(x, factors);
  const int axis = signs.rankOf() - 1;
  const NDArray columns = views::slice(factors.q, axis + 1, 0, signs.sizeAt(-1));
  const NDArray rows = views::slice(factors.r, axis, 0, signs.sizeAt(-1));
  kernels::map(formula::multiply, {columns, views::insertAxis(signs, axis)}, {columns});
  kernels::map(formula::multiply, {rows, views::insertAxis(signs, axis + 1)}, {rows});

  const NDArray& r = block.output(1);
  kernels::copy(factors.q, block.output(0));
  linalg::copyBand(views::slice(factors.r, axis, 0, r.sizeAt(-2)), linalg::kUpperTriangle, r);
  return Status::OK;
}

DECLARE_SHAPE_FN(qr) {
  return qrShapes(block);
}

DECLARE_TYPES(qr) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(qr) {
  op.summary("Each matrix as the product of q, with orthonormal columns, and upper triangular r.");
  op.input("x").shaped("[..., M, N]");
  op.output("q").shaped("[..., M, K]").output("r").shaped("[..., K, N]");
  op.boolArg("full_matrices", false).about("K is M if so, else min(M, N)").gradient("qr_bp");
}

CUSTOM_OP_IMPL(qr_bp, 5, 1, false, 0, 0) {
  using linalg::transposed;
  const NDArray& q = block.input(1);
  const NDArray& r = block.input(2);
  const NDArray& dq = block.input(3);
  const LongType n = r.sizeAt(-1);

  // dx = (dq + q s) r⁻ᵀ, where s mirrors the lower triangle of r drᵀ - dqᵀ q.
  const NDArray lower = linalg::times(r, transposed(block.input(4)));
  blas::multiply(transposed(dq), q, lower, -1, 1);
  linalg::copyBand(lower, linalg::kLowerTriangle, lower);
  const NDArray s = linalg::workspaceFor(r, {n, n});
  linalg::copyBand(transposed(lower), {-1, linalg::kEveryDiagonal}, s);
  kernels::map(formula::add, {s, lower}, {s});

  const NDArray sum = dq.cast(s.dataType());
  blas::multiply(q, s, sum, 1, 1);
  kernels::copy(blas::solveTriangular(r, blas::Triangle::Upper, transposed(sum)),
                transposed(block.output(0)));
  return Status::OK;
}

DECLARE_SHAPE_FN(qr_bp) {
  const ShapeList& results = *qrShapes(block);
  linalg::requireSquare("for a gradient, r", block.input(2));
  for (int k = 1; k < 5; ++k) {
    const Shape& result = results.shape((k - 1) % 2);
    require(block.input(k).dims() == result.dims(), "input {} must have shape {}, got {}", k,
            result.dims(), block.input(k).dims());
  }
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(qr_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(qr_bp) {
  op.summary("The gradient of qr, where r is square and not singular.");
  op.input("x").input("q").input("r").input("grad_q").input("grad_r").output("grad_x");
  op.boolArg("full_matrices", false);
}

}  // namespace sd::ops
