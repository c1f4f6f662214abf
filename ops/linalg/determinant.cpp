#include "blas/factorisations.h"
#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

Shape determinantShape(const NDArray& x) {
  linalg::requireSquare("x", x);
  return linalg::batchShape(x, {});
}

/// dx = factor x⁻ᵀ, with a factor for each matrix.
Status scaleInverses(blas::LuFactors&& lu, const NDArray& factors, const NDArray& dx) {
  const int rank = factors.rankOf();
  kernels::map(formula::multiply,
               {linalg::transposed(std::move(lu).inverse()),
                views::insertAxis(views::insertAxis(factors, rank), rank)},
               {dx});
  return Status::OK;
}

Status differentiateDeterminants(Context& block) {
  blas::LuFactors lu(block.input(0));
  const NDArray factors = kernels::mapped(formula::multiply, {lu.determinants(), block.input(1)});
  return scaleInverses(std::move(lu), factors, block.output(0));
}

}  // namespace

CUSTOM_OP_IMPL(matrix_determinant, 1, 1, false, 0, 0) {
  block.output(0).assign(blas::LuFactors(block.input(0)).determinants());
  return Status::OK;
}

DECLARE_SHAPE_FN(matrix_determinant) {
  return block.outputShapes(determinantShape(block.input(0)));
}

DECLARE_TYPES(matrix_determinant) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(matrix_determinant) {
  op.summary("The determinant of each matrix.").gradient("matrix_determinant_bp");
  op.input("x").shaped("[..., N, N]").output("y").shaped("x without its last two axes");
  op.tensorflow("MatrixDeterminant").tensorflow("BatchMatrixDeterminant");
}

MATRIX_GRADIENT_OP_IMPL(matrix_determinant_bp, determinantShape, differentiateDeterminants(block)) {
  op.summary("The gradient of matrix_determinant, for matrices that are not singular.");
  op.input("x").input("grad").output("grad_x");
}

CUSTOM_OP_IMPL(log_matrix_determinant, 1, 1, false, 0, 0) {
  block.output(0).assign(blas::LuFactors(block.input(0)).logAbsDeterminants());
  return Status::OK;
}

DECLARE_SHAPE_FN(log_matrix_determinant) {
  return block.outputShapes(determinantShape(block.input(0)));
}

DECLARE_TYPES(log_matrix_determinant) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(log_matrix_determinant) {
  op.summary("The logarithm of the magnitude of each matrix's determinant.");
  op.input("x").shaped("[..., N, N]").output("y").shaped("x without its last two axes");
  op.gradient("log_matrix_determinant_bp");
}

MATRIX_GRADIENT_OP_IMPL(log_matrix_determinant_bp, determinantShape,
                        scaleInverses(blas::LuFactors(block.input(0)), block.input(1),
                                      block.output(0))) {
  op.summary("The gradient of log_matrix_determinant and of logdet.");
  op.input("x").input("grad").output("grad_x");
}

}  // namespace sd::ops
