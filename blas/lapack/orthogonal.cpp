// Factorisations by orthogonal matrices: QR, least squares and the singular values.
#include <algorithm>

#include "blas/factorisations.h"
#include "blas/lapack/batch.h"
#include "blas/lapack/triangular.h"
#include "blas/lapack/vector_kernels.h"
#include "blas/product.h"
#include "logging/log.h"
#include "ndops/parallel.h"
#include "ndops/views.h"

namespace sd::blas {
namespace {

// Past this, the size of gesdd's working memory overflows inside LAPACK.
constexpr LongType kMostSingularVectors = 16384;

/// The roots of the eigenvalues of the smaller of aᵀ a and a aᵀ, which are quicker to find.
/// Squaring costs digits, which float64 has to spare unless the values lie far apart: then it
/// returns false.
bool findValuesFromSquares(Matrix<const double> a, double* values) {
  constexpr double kLeastRatioOfSquares = 1e-9;
  if (a.rows < a.columns) a = a.transposed();

  const int order = static_cast<int>(a.columns);
  const Scratch<double> gram(a.columns * order);
  std::fill_n(gram.data(), a.columns * order, 0.0);
  gemmt<double>(a.transposed(), a, {gram.data(), order, order, 1, order}, false, 1, 0);

  // The squares of floats need no scaling in float64. In the upper triangle every column starts
  // at the top, so that each pass over it reads the vectors just as the last one wrote them.
  const Scratch<double> offDiagonal(order);
  const Scratch<double> reflections(order);
  int info = 0;
  withWorkspace<double>([&](double* work, const int* length) {
    callFortran([&] {
      LAPACK_dsytrd("U", &order, gram.data(), &order, values, offDiagonal.data(),
                    reflections.data(), work, length, &info);
    });
  });
  callFortran([&] { LAPACK_dsterf(&order, values, offDiagonal.data(), &info); });
  if (info != 0 || values[0] < kLeastRatioOfSquares * values[order - 1]) return false;

  std::reverse(values, values + order);
  for (int k = 0; k < order; ++k) values[k] = std::sqrt(values[k]);
  return true;
}

/// `a` is dense and column-major, and is overwritten. Without vectors, `u` and `vt` may be null.
template <class T>
void divideAndConquer(Matrix<T> a, Basis basis, T* values, T* u, T* vt, LongType index) {
  const int m = static_cast<int>(a.rows);
  const int n = static_cast<int>(a.columns);
  const int vtRows = basis == Basis::Full ? n : std::min(m, n);
  const char* job = basis == Basis::None ? "N" : basis == Basis::Full ? "A" : "S";

  const Scratch<int> integers(8 * std::min(a.rows, a.columns));
  withWorkspace<T>([&](T* work, const int* length) {
    int info = 0;
    NDOPS_LAPACK(T, gesdd, job, &m, &n, a.data, &m, values, u, &m, vt, &vtRows, work, length,
                 integers.data(), &info);
    require(info == 0, "the singular values of matrix {} did not converge", index);
  });
}

/// gesdd's steps for a thin basis. The bidiagonal's SVD keeps only one thread busy, so another
/// turns the reflections into matrices meanwhile.
template <class T>
void overlapSteps(const ColumnMajor<T>& a, T* values, const ColumnMajor<T>& u,
                  const ColumnMajor<T>& vt, LongType index) {
  logging::debug("overlapping the steps of an SVD");
  const int m = a.rows;
  const int n = a.columns;
  const int p = std::min(m, n);
  const Scratch<T> offDiagonal(p);
  const Scratch<T> leftScales(p);
  const Scratch<T> rightScales(p);
  int unused = 0;
  withWorkspace<T>([&](T* work, const int* length) {
    NDOPS_LAPACK(T, gebrd, &m, &n, a.data, &m, values, offDiagonal.data(), leftScales.data(),
                 rightScales.data(), work, length, &unused);
  });

  const Scratch<T> innerU(p * p);
  const Scratch<T> innerVt(p * p);
  const auto factorBidiagonal = [&] {
    const Scratch<T> work(3 * p * p + 4 * p);
    const Scratch<int> integers(8 * p);
    int info = 0;
    NDOPS_LAPACK(T, bdsdc, m >= n ? "U" : "L", "I", &p, values, offDiagonal.data(), innerU.data(),
                 &p, innerVt.data(), &p, nullptr, nullptr, work.data(), integers.data(), &info);
    require(info == 0, "the singular values of matrix {} did not converge", index);
  };

  const Scratch<T> left(m * n);
  const auto expandReflections = [&] {
    std::copy_n(a.data, m * n, left.data());
    withWorkspace<T>([&](T* work, const int* length) {
      NDOPS_LAPACK(T, orgbr, "Q", &m, &p, &n, left.data(), &m, leftScales.data(), work, length,
                   &unused);
    });
    withWorkspace<T>([&](T* work, const int* length) {
      NDOPS_LAPACK(T, orgbr, "P", &p, &n, &m, a.data, &m, rightScales.data(), work, length,
                   &unused);
    });
  };

  parallel_for(2, 1, [&](LongType begin, LongType end) {
    if (begin == 0) factorBidiagonal();
    if (end == 2) expandReflections();
  });
  multiply(Matrix<T>{left.data(), m, p, 1, m}, Matrix<T>{innerU.data(), p, p, 1, p}, u.matrix(),
           T{1}, T{0});
  multiply(Matrix<T>{innerVt.data(), p, p, 1, p}, a.matrix().rowRange(0, p), vt.matrix(), T{1},
           T{0});
}

void findSingularValues(const ColumnMajor<float>& a, float* values, LongType index) {
  const LongType count = std::min(a.rows, a.columns);
  const Scratch<double> wideValues(count);
  const Scratch<double> elements(LongType{a.rows} * a.columns);
  const Matrix<double> wide = {elements.data(), a.rows, a.columns, 1, a.rows};

  std::copy_n(a.data, wide.rows * wide.columns, wide.data);
  if (!findValuesFromSquares(wide, wideValues.data())) {
    divideAndConquer<double>(wide, Basis::None, wideValues.data(), nullptr, nullptr, index);
  }
  for (LongType k = 0; k < count; ++k) values[k] = static_cast<float>(wideValues[k]);
}

/// Whether reflections can be taken of a matrix as it is, with no fear for the range.
template <class T>
bool isWellScaled(const ColumnMajor<T>& a) {
  const T largest = vectorKernels<T>().largestMagnitude(a.data, LongType{a.rows} * a.columns);
  return largest > std::sqrt(std::numeric_limits<T>::min()) &&
         largest < std::sqrt(std::numeric_limits<T>::max());
}

/// Turns a tall problem into a square one, r x = qᵀ b, in the first rows of both. Finding the rank
/// takes pivoting, which is slow, and then has much less to work on.
template <class T>
void reduceToTriangle(const ColumnMajor<T>& a, const ColumnMajor<T>& b) {
  const int blockSize = std::min(a.columns, 32);
  const Scratch<T> blocks(LongType{blockSize} * a.columns);
  const Scratch<T> work(LongType{blockSize} * std::max(a.columns, b.columns));

  int info = 0;
  NDOPS_LAPACK(T, geqrt, &a.rows, &a.columns, &blockSize, a.data, &a.rows, blocks.data(),
               &blockSize, work.data(), &info);
  NDOPS_LAPACK(T, gemqrt, "L", "T", &b.rows, &b.columns, &a.columns, &blockSize, a.data, &a.rows,
               blocks.data(), &blockSize, b.data, &b.rows, work.data(), &info);
  for (LongType j = 0; j < a.columns; ++j) std::fill(&a(j + 1, j), &a(a.columns, j), T{0});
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

    const bool isReduced =
        f.columns >= 32 && f.rows - f.columns > f.columns / 2 && isWellScaled(f) && isWellScaled(x);
    if (isReduced) reduceToTriangle(f, x);
    const int rows = isReduced ? f.columns : f.rows;

    // Directions this much weaker than the strongest are taken for rounding errors.
    const T cutoff = std::numeric_limits<T>::epsilon() * (std::min(f.rows, f.columns) + 8);
    PoolVector<int> pivots(f.columns);
    withWorkspace<T>([&](T* work, const int* length) {
      int rank = 0;
      int info = 0;
      NDOPS_LAPACK(T, gelsy, &rows, &f.columns, &x.columns, f.data, &f.rows, x.data, &x.rows,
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
      if (basis == Basis::None) return findSingularValues(a, values, index);
    }

    // gesdd does better where it starts with a QR, and where each step can fill many threads.
    const bool overlaps = basis != Basis::None && u.columns == p && vt.rows == p && p >= 96 &&
                          p <= 1024 && std::max(m, n) < 2 * p && isWellScaled(a);
    if (overlaps) return overlapSteps(a, values, u, vt, index);
    divideAndConquer(a.matrix(), basis, values, u.data, vt.data, index);
  });
  return factors;
}

}  // namespace sd::blas
