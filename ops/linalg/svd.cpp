#include <algorithm>

#include "blas/factorisations.h"
#include "blas/product.h"
#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

blas::Basis svdBasis(const Context& block) {
  if (block.intArg(1) == 0) return blas::Basis::None;
  return block.intArg(0) != 0 ? blas::Basis::Full : blas::Basis::Reduced;
}

ShapeList* svdShapes(Context& block) {
  const NDArray& x = block.input(0);
  linalg::requireMatrices("x", x);

  const LongType p = std::min(x.sizeAt(-2), x.sizeAt(-1));
  ShapeList* shapes = block.outputShapes(linalg::batchShape(x, {p}));
  const blas::Basis basis = svdBasis(block);
  if (basis == blas::Basis::None) return shapes;

  for (const LongType rows : {x.sizeAt(-2), x.sizeAt(-1)}) {
    shapes->push_back(linalg::batchShape(x, {rows, basis == blas::Basis::Full ? rows : p}));
  }
  return shapes;
}

NDArray scaledColumns(const kernels::MapKernel& scaling, const NDArray& matrices,
                      const NDArray& factors) {
  const NDArray row = views::insertAxis(factors, factors.rankOf() - 1);
  return kernels::mapped(scaling, {matrices, row}, {}, computeType(matrices.dataType()));
}

/// Adds to dx what comes from the gradient du of the left singular vectors. For
/// the right ones, x is transposed.
void addVectorGradient(const NDArray& u, const NDArray& s, const NDArray& v, const NDArray& du,
                       const NDArray& dx) {
  using linalg::transposed;
  const NDArray overlap = linalg::times(transposed(u), du);

  // Rotation within the span of u: (uᵀ du - duᵀ u)[i, j] s[j] / (s[j]² - s[i]²).
  const NDArray squares = kernels::mapped(formula::square, {s});
  const NDArray gaps = overlap.ulike();
  kernels::map(formula::subtract,
               {views::insertAxis(squares, s.rankOf() - 1), views::insertAxis(squares, s.rankOf())},
               {gaps});
  linalg::diagonalOf(gaps).assign(1);
  const NDArray rotation = kernels::mapped(formula::subtract, {overlap, transposed(overlap)});
  kernels::map(formula::quotient, {rotation, gaps}, {rotation});
  blas::multiply(linalg::times(u, scaledColumns(formula::multiply, rotation, s)), transposed(v), dx,
                 1, 1);

  if (u.sizeAt(-2) == u.sizeAt(-1)) return;
  const NDArray outside = du.cast(overlap.dataType());
  blas::multiply(u, overlap, outside, -1, 1);
  blas::multiply(scaledColumns(formula::quotient, outside, s), transposed(v), dx, 1, 1);
}

void describeSvdArguments(OpDescription& op) {
  op.intArg("full_matrices").intArg("compute_uv").intArg("switch_size").about("has no effect");
}

}  // namespace

CUSTOM_OP_IMPL(svd, 1, 1, false, 0, 3) {
  const blas::SingularFactors factors = blas::factorSvd(block.input(0), svdBasis(block));
  kernels::copy(factors.s, block.output(0));

  if (svdBasis(block) != blas::Basis::None) {
    kernels::copy(factors.u, block.output(1));
    kernels::copy(linalg::transposed(factors.vTransposed), block.output(2));
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(svd) {
  return svdShapes(block);
}

DECLARE_TYPES(svd) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(svd) {
  op.summary("Each matrix's singular values, and on request its vectors.");
  op.input("x").shaped("[..., M, N]").output("s").shaped("[..., min(M, N)]");
  op.optionalOutput("u").shaped("[..., M, min(M, N)], or [..., M, M] with full_matrices");
  op.optionalOutput("v").shaped("[..., N, min(M, N)], or [..., N, N] with full_matrices");
  describeSvdArguments(op.gradient("svd_bp").tensorflow("Svd"));
}

CUSTOM_OP_IMPL(svd_bp, 2, 1, false, 0, 3) {
  const NDArray& x = block.input(0);
  const blas::SingularFactors factors = blas::factorSvd(x, blas::Basis::Reduced);
  const NDArray dx = linalg::times(scaledColumns(formula::multiply, factors.u, block.input(1)),
                                   factors.vTransposed);

  if (svdBasis(block) != blas::Basis::None) {
    const NDArray v = linalg::transposed(factors.vTransposed);
    addVectorGradient(factors.u, factors.s, v, block.input(2), dx);
    addVectorGradient(v, factors.s, factors.u, block.input(3), linalg::transposed(dx));
  }
  kernels::copy(dx, block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(svd_bp) {
  const NDArray& x = block.input(0);
  const ShapeList& results = *svdShapes(block);
  require(svdBasis(block) != blas::Basis::Full || x.sizeAt(-2) == x.sizeAt(-1),
          "the full vectors of shape {} are not unique, and have no gradient", x.dims());

  for (int k = 0; k < results.size(); ++k) {
    linalg::requireGradient(block.input(k + 1), results.shape(k));
  }
  return block.outputShapes(x.shape());
}

DECLARE_TYPES(svd_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(svd_bp) {
  op.summary("The gradient of svd. That of the vectors needs distinct singular values.");
  op.input("x").input("grad_s").optionalInput("grad_u").optionalInput("grad_v").output("grad_x");
  describeSvdArguments(op);
}

}  // namespace sd::ops
