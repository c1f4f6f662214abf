#include "blas/product.h"

#include <cblas.h>

#include <algorithm>

#include "kernels/dense.h"
#include "ndops/dispatch.h"
#include "ndops/views.h"

namespace sd::blas {
namespace {

template <class T>
bool isRowMajor(Matrix<T> m) {
  return m.columnStride == 1 && (m.rows <= 1 || m.rowStride >= m.columns);
}

template <class T>
int leadingDimension(Matrix<T> m) {
  const Matrix<T> stored = isRowMajor(m) ? m : m.transposed();
  return static_cast<int>(std::max({stored.rowStride, stored.columns, LongType{1}}));
}

template <class T, class Gemm>
void multiplyWith(Gemm gemm, Matrix<const T> a, Matrix<const T> b, Matrix<T> c, T alpha, T beta) {
  if (!isRowMajor(c)) {
    std::swap(a, b);
    a = a.transposed();
    b = b.transposed();
    c = c.transposed();
  }
  gemm(CblasRowMajor, isRowMajor(a) ? CblasNoTrans : CblasTrans,
       isRowMajor(b) ? CblasNoTrans : CblasTrans, c.rows, c.columns, a.columns, alpha, a.data,
       leadingDimension(a), b.data, leadingDimension(b), beta, c.data, leadingDimension(c));
}

NDArray denseBatch(const NDArray& operand, DimSpan batch, DataType type) {
  Dims dims = batch;
  dims.append({operand.sizeAt(-2), operand.sizeAt(-1)});
  return kernels::contiguous(views::broadcast(operand, dims), type);
}

}  // namespace

void multiply(Matrix<const float> a, Matrix<const float> b, Matrix<float> c, float alpha,
              float beta) {
  multiplyWith(cblas_sgemm, a, b, c, alpha, beta);
}

void multiply(Matrix<const double> a, Matrix<const double> b, Matrix<double> c, double alpha,
              double beta) {
  multiplyWith(cblas_dgemm, a, b, c, alpha, beta);
}

void multiply(const NDArray& a, const NDArray& b, const NDArray& c, double alpha, double beta) {
  const LongType m = c.sizeAt(-2);
  const LongType n = c.sizeAt(-1);
  const LongType k = a.sizeAt(-1);
  require(a.sizeAt(-2) == m && b.sizeAt(-2) == k && b.sizeAt(-1) == n,
          "the product of {} and {} cannot have shape {}", a.dims(), b.dims(), c.dims());
  if (c.isEmpty()) return;

  const DataType type = computeType(c.dataType());
  const DimSpan batch = c.dims().first(c.rankOf() - 2);
  const NDArray left = denseBatch(a, batch, type);
  const NDArray right = denseBatch(b, batch, type);
  const kernels::DenseOutput result(c, type);
  if (beta != 0) result.array().assign(c);

  dispatch<RealTypes>(type, [&]<class T>() {
    for (LongType i = 0; i < productOf(batch); ++i) {
      multiply(Matrix<const T>{left.data<T>() + i * m * k, m, k, k},
               Matrix<const T>{right.data<T>() + i * k * n, k, n, n},
               Matrix<T>{result.data<T>() + i * m * n, m, n, n}, static_cast<T>(alpha),
               static_cast<T>(beta));
    }
  });
  result.commit();
}

}  // namespace sd::blas
