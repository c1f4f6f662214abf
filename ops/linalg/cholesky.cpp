// Symmetric positive definite matrices.
#include <cmath>

#include "blas/factorisations.h"
#include "blas/product.h"
#include "formulas/arithmetic.h"
#include "formulas/exp_log.h"
#include "kernels/elementwise/activation.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"
#include "ndops/op.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

/// Moves the lower triangle of `matrix` halfway to `mirror`, its transpose. Both are column-major.
/// Returns whether they differed by at most `tolerance`, relative to the diagonal.
template <class T>
bool meetHalfway(T* __restrict matrix, const T* __restrict mirror, LongType n, T tolerance) {
  PoolVector<T> scales(n);
  for (LongType k = 0; k < n; ++k) scales[k] = std::sqrt(tolerance * matrix[k * n + k]);

  int isApart = 0;
  for (LongType j = 0; j < n; ++j) {
    for (LongType i = j + 1; i < n; ++i) {
      const T difference = mirror[j * n + i] - matrix[j * n + i];
      isApart |= std::abs(difference) > scales[i] * scales[j];
      matrix[j * n + i] += difference / 2;
    }
  }
  return isApart == 0;
}

/// A matrix that was computed to be symmetric may miss by its rounding errors.
NDArray factorSymmetric(const NDArray& x) {
  linalg::requireSquare("x", x);
  const LongType n = x.sizeAt(-1);
  const double tolerance = isHalfPrecision(x.dataType()) ? 1e-2 : 1e-5;

  const NDArray columns = linalg::workspaceFor(x, {n, n});
  blas::copyMatrices(linalg::transposed(x), columns);
  const NDArray rows = kernels::contiguous(x, columns.dataType());

  dispatch<RealTypes>(columns.dataType(), [&]<class T>() {
    const LongType count = x.isEmpty() ? 0 : x.lengthOf() / (n * n);
    parallel_for(count, grainFor(n * n + 32), [&](LongType begin, LongType end) {
      for (LongType k = begin; k < end; ++k) {
        require(meetHalfway(columns.data<T>() + k * n * n, rows.data<T>() + k * n * n, n,
                            static_cast<T>(tolerance)),
                "matrix {} is not symmetric", k);
      }
    });
  });
  blas::factorCholesky(columns);
  return linalg::transposed(columns);
}

}  // namespace

OP_IMPL(cholesky, 1, 1, true) {
  const NDArray& l = block.output(0);
  blas::copyMatrices(factorSymmetric(block.input(0)), l);
  linalg::copyBand(l, linalg::kLowerTriangle, l);
  return Status::OK;
}

DECLARE_TYPES(cholesky) {
  kernels::allowFloats(getOpDescriptor());
}

DESCRIBE_OP(cholesky) {
  op.summary("The lower triangular l whose product with its transpose is x.");
  op.input("x").output("l").gradient("cholesky_bp").tensorflow("Cholesky");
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
  kernels::allowFloats(getOpDescriptor());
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
  kernels::allowFloats(getOpDescriptor());
}

DESCRIBE_OP(logdet) {
  op.summary("The logarithm of the determinant of each symmetric positive definite matrix.");
  op.input("x").output("y").gradient("log_matrix_determinant_bp");
}

}  // namespace sd::ops
