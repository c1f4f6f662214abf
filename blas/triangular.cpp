// Making triangular factors, and solving with them.
#include "blas/factorisations.h"
#include "blas/lapack_batch.h"
#include "blas/substitution.h"

namespace sd::blas {
namespace {

/// Returns the first pivot that is not positive, or else the order.
template <class T>
LongType factorLowerTriangle(const ColumnMajor<T>& l) {
  if (suitsSubstitution(l.rows)) return factorCholeskyByRows<T>({l.data, l.rows, l.rows, l.rows});

  int info = 0;
  NDOPS_LAPACK(T, potrf, "L", &l.rows, l.data, &l.rows, &info);
  if (info != 0) return info - 1;

  // OpenBLAS takes NaN for a positive pivot.
  LongType k = 0;
  while (k < l.rows && l(k, k) > 0) ++k;
  return k;
}

}  // namespace

void factorCholesky(const NDArray& matrices) {
  forEachMatrix(matrices, [&]<class T>(LongType index) {
    const ColumnMajor<T> l(matrices, index);
    const LongType pivot = factorLowerTriangle(l);
    require(pivot == l.rows, "matrix {} is not positive definite: pivot {} is not positive", index,
            pivot);
  });
}

NDArray solveTriangular(const NDArray& t, Triangle triangle, const NDArray& b) {
  NDArray solutions = columnMajorCopy(b);
  if (solutions.isEmpty()) return solutions;

  const NDArray triangles = columnMajorCopy(t);
  forEachMatrix(triangles, [&]<class T>(LongType index) {
    const ColumnMajor<T> x(solutions, index);
    NDOPS_CBLAS(T, trsm, CblasColMajor, CblasLeft,
                triangle == Triangle::Lower ? CblasLower : CblasUpper, CblasNoTrans, CblasNonUnit,
                x.rows, x.columns, 1, ColumnMajor<T>(triangles, index).data, x.rows, x.data,
                x.rows);
  });
  return solutions;
}

}  // namespace sd::blas
