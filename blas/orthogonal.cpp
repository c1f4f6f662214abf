// Factorisations by orthogonal matrices: QR, least squares and the singular values.
#include <algorithm>

#include "blas/factorisations.h"
#include "blas/lapack_batch.h"
#include "ndops/views.h"

namespace sd::blas {
namespace {

// Past this, the size of gesdd's working memory overflows inside LAPACK.
constexpr LongType kMostSingularVectors = 16384;

/// The roots of the eigenvalues of the smaller of aᵀ a and a aᵀ, which are quicker to find.
/// Squaring costs half the digits, and float64 has more than twice those of float32.
void findValuesFromSquares(const ColumnMajor<float>& a, float* values, LongType index) {
  const int order = std::min(a.rows, a.columns);
  const Scratch<double> wide(LongType{a.rows} * a.columns);
  const Scratch<double> gram(LongType{order} * order);
  const Scratch<double> squares(order);

  std::copy_n(a.data, LongType{a.rows} * a.columns, wide.data());
  cblas_dsyrk(CblasColMajor, CblasLower, order == a.columns ? CblasTrans : CblasNoTrans, order,
              std::max(a.rows, a.columns), 1, wide.data(), a.rows, 0, gram.data(), order);
  withWorkspace<double>([&](double* work, const int* length) {
    int info = 0;
    LAPACK_dsyev("N", "L", &order, gram.data(), &order, squares.data(), work, length, &info);
    require(info == 0, "the singular values of matrix {} did not converge", index);
  });

  for (int k = 0; k < order; ++k) {
    values[k] = static_cast<float>(std::sqrt(std::max(0.0, squares[order - 1 - k])));
  }
}

}  // namespace

QrFactors factorQr(const NDArray& x, Basis basis) {
  const LongType m = x.sizeAt(-2);
  const LongType p = std::min(m, x.sizeAt(-1));
  QrFactors factors = {newIdentities(x, m, basis == Basis::Full ? m : p), columnMajorCopy(x),
                       newVectors(x, p, computeType(x.dataType()))};

  forEachMatrix(factors.r, [&]<class T>(LongType index) {
    const ColumnMajor<T> r(factors.r, index);
    const ColumnMajor<T> q(factors.q, index);
    T* reflections = factors.reflections.data<T>() + index * p;
    const int count = static_cast<int>(p);
    int info = 0;

    withWorkspace<T>([&](T* work, const int* length) {
      NDOPS_LAPACK(T, geqrf, &r.rows, &r.columns, r.data, &r.rows, reflections, work, length,
                   &info);
    });
    std::copy_n(r.data, m * p, q.data);
    withWorkspace<T>([&](T* work, const int* length) {
      NDOPS_LAPACK(T, orgqr, &q.rows, &q.columns, &count, q.data, &q.rows, reflections, work,
                   length, &info);
    });
  });
  return factors;
}

NDArray solveLeastSquares(const NDArray& a, const NDArray& b) {
  const int rowAxis = a.rankOf() - 2;
  const NDArray factors = columnMajorCopy(a);

  // The same memory holds first b and then x.
  const NDArray sides = newMatrices(b, std::max(a.sizeAt(-2), a.sizeAt(-1)), b.sizeAt(-1));
  sides.nullify();
  views::slice(sides, rowAxis, 0, a.sizeAt(-2)).assign(b);

  forEachMatrix(factors, [&]<class T>(LongType index) {
    const ColumnMajor<T> f(factors, index);
    const ColumnMajor<T> x(sides, index);
    requireFinite(f, index);
    requireFinite(x, index);

    // Directions this much weaker than the strongest are taken for rounding errors.
    const T cutoff = std::numeric_limits<T>::epsilon() * (std::min(f.rows, f.columns) + 8);
    PoolVector<int> pivots(f.columns);
    withWorkspace<T>([&](T* work, const int* length) {
      int rank = 0;
      int info = 0;
      NDOPS_LAPACK(T, gelsy, &f.rows, &f.columns, &x.columns, f.data, &f.rows, x.data, &x.rows,
                   pivots.data(), &cutoff, &rank, work, length, &info);
    });
  });
  return views::slice(sides, rowAxis, 0, a.sizeAt(-1));
}

SingularFactors factorSvd(const NDArray& x, Basis basis) {
  const LongType m = x.sizeAt(-2);
  const LongType n = x.sizeAt(-1);
  const LongType p = std::min(m, n);
  require(basis == Basis::None || p <= kMostSingularVectors,
          "at most {} singular vectors can be computed, got shape {}", kMostSingularVectors,
          x.dims());

  const auto widthOf = [&](LongType full) {
    return basis == Basis::None ? 0 : basis == Basis::Full ? full : p;
  };
  const char* job = basis == Basis::None ? "N" : basis == Basis::Full ? "A" : "S";

  const NDArray copy = columnMajorCopy(x);
  SingularFactors factors = {newVectors(x, p, copy.dataType()), newIdentities(x, m, widthOf(m)),
                             newIdentities(x, widthOf(n), n)};

  forEachMatrix(copy, [&]<class T>(LongType index) {
    const ColumnMajor<T> a(copy, index);
    const ColumnMajor<T> u(factors.u, index);
    const ColumnMajor<T> vt(factors.vTransposed, index);
    T* values = factors.s.data<T>() + index * p;
    requireFinite(a, index);
    if constexpr (std::is_same_v<T, float>) {
      if (basis == Basis::None) return findValuesFromSquares(a, values, index);
    }

    const int vtStride = std::max(vt.rows, 1);
    const Scratch<int> integers(8 * p);
    withWorkspace<T>([&](T* work, const int* length) {
      int info = 0;
      NDOPS_LAPACK(T, gesdd, job, &a.rows, &a.columns, a.data, &a.rows, values, u.data, &u.rows,
                   vt.data, &vtStride, work, length, integers.data(), &info);
      require(info == 0, "the singular values of matrix {} did not converge", index);
    });
  });
  return factors;
}

}  // namespace sd::blas
