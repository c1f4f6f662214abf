// Making triangular factors, and solving with them.
#include "blas/factorisations.h"
#include "blas/lapack_batch.h"

namespace sd::blas {

NDArray choleskyFactor(const NDArray& x) {
  NDArray factors = columnMajorCopy(x);
  forEachMatrix(factors, [&]<class T>(LongType index) {
    const ColumnMajor<T> l(factors, index);
    int info = 0;
    NDOPS_LAPACK(T, potrf, "L", &l.rows, l.data, &l.rows, &info);

    // OpenBLAS takes NaN for a positive pivot.
    for (int k = 0; k < l.rows && info == 0; ++k) info = l(k, k) > 0 ? 0 : k + 1;
    require(info == 0, "matrix {} is not positive definite: pivot {} is not positive", index,
            info - 1);
  });
  return factors;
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
