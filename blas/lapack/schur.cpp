// What comes of the real Schur form: eigenvectors and square roots.
#include <algorithm>
#include <complex>

#include "blas/factorisations.h"
#include "blas/lapack/batch.h"
#include "blas/lapack/vector_kernels.h"
#include "blas/product.h"

namespace sd::blas {
namespace {

/// LAPACK packs a conjugate pair of vectors as the real and the imaginary part of the first.
template <class T>
void unpackEigenvectors(const ColumnMajor<T>& packed, const T* imaginaryValues, T* real) {
  const LongType n = packed.rows;
  T* imaginary = real + n * n;
  for (LongType i = 0; i < n; ++i) {
    for (LongType j = 0; j < n; ++j) {
      const T part = imaginaryValues[j];
      real[i * n + j] = packed(i, part < 0 ? j - 1 : j);
      imaginary[i * n + j] = part < 0 ? -packed(i, j) : part > 0 ? packed(i, j + 1) : 0;
    }
  }
}

/// Replaces a Schur form by its square root, block by block.
template <class T>
class SchurRoot {
 public:
  SchurRoot(const ColumnMajor<T>& form, LongType index) : t_(form), index_(index) {
    takeRoot(0, form.rows);
  }

  /// Whether zero eigenvalues met, so that the result may not be a root.
  bool isDoubtful() const { return isDoubtful_; }

 private:
  void takeRoot(int begin, int end) {
    if (end - begin == 1) {
      T& value = t_(begin, begin);
      require(value >= 0 || t_.rows == 1, "matrix {} has the negative eigenvalue {}", index_,
              double{value});
      value = std::sqrt(value);
    } else if (end - begin == 2 && t_(begin + 1, begin) != 0) {
      takeRootOfPair(begin);
    } else {
      int middle = (begin + end) / 2;
      if (t_(middle, middle - 1) != 0) ++middle;
      takeRoot(begin, middle);
      takeRoot(middle, end);
      join(begin, middle, end);
    }
  }

  /// A block of two conjugate eigenvalues has equal elements on its diagonal.
  void takeRootOfPair(int k) {
    const T imaginary = std::sqrt(std::abs(t_(k, k + 1))) * std::sqrt(std::abs(t_(k + 1, k)));
    const T real = std::sqrt(std::complex<T>(t_(k, k), imaginary)).real();
    t_(k, k) = t_(k + 1, k + 1) = real;
    t_(k, k + 1) /= 2 * real;
    t_(k + 1, k) /= 2 * real;
  }

  /// Between two roots a and b, the corner c becomes the x with a x + x b = c.
  void join(int begin, int middle, int end) {
    const int rows = middle - begin;
    const int columns = end - middle;
    const int sign = 1;
    T scale = 1;
    int info = 0;
    NDOPS_LAPACK(T, trsyl, "N", "N", &sign, &rows, &columns, &t_(begin, begin), &t_.rows,
                 &t_(middle, middle), &t_.rows, &t_(begin, middle), &t_.rows, &scale, &info);
    isDoubtful_ = isDoubtful_ || info != 0 || scale != 1;
  }

  ColumnMajor<T> t_;
  LongType index_;
  bool isDoubtful_ = false;
};

/// Rounding scatters the zero eigenvalues of a semidefinite matrix around 0. Unless all stay
/// positive, this takes the noise out of the Schur form.
template <class T>
void restoreZeroEigenvalues(const ColumnMajor<T>& form) {
  const LongType n = form.rows;
  const T noise = 4 * std::numeric_limits<T>::epsilon() * std::sqrt(static_cast<T>(n)) *
                  vectorKernels<T>().largestMagnitude(form.data, n * n);
  const auto isNoise = [=](T value) { return std::abs(value) <= noise; };

  bool hasZeros = false;
  for (LongType k = 0; k < n; ++k) hasZeros = hasZeros || (form(k, k) <= 0 && isNoise(form(k, k)));
  if (!hasZeros) return;

  // Between two zero eigenvalues the root divides by next to nothing, so noise must not stay there.
  for (LongType j = 0; j < n; ++j) {
    for (LongType i = 0; i < n; ++i) {
      if (i != j && isNoise(form(i, i)) && isNoise(form(i, j))) form(i, j) = 0;
    }
    if (isNoise(form(j, j))) form(j, j) = std::max<T>(form(j, j), 0);
  }
}

/// Overwrites `form`.
template <class T>
bool isRootOf(const ColumnMajor<T>& root, T* form) {
  T* const end = form + LongType{root.rows} * root.rows;
  T largest = 0;
  for (const T* value = form; value < end; ++value) largest = std::max(largest, std::abs(*value));

  multiply(root.matrix(), root.matrix(), {form, root.rows, root.rows, 1, root.rows}, T{1}, T{-1});
  const T tolerance = largest * std::sqrt(std::numeric_limits<T>::epsilon());
  return std::all_of(form, end, [&](T error) { return std::abs(error) <= tolerance; });
}

template <class T>
void takeSquareRoot(const ColumnMajor<T>& a, LongType index) {
  const LongType n = a.rows;
  const Scratch<T> basis(n * n);
  const Scratch<T> spare(n * n);
  const Scratch<T> values(2 * n);

  withWorkspace<T>([&](T* work, const int* length) {
    int selected = 0;
    int info = 0;
    NDOPS_LAPACK(T, gees, "V", "N", nullptr, &a.rows, a.data, &a.rows, &selected, values.data(),
                 values.data() + n, basis.data(), &a.rows, work, length, nullptr, &info);
    require(info == 0, "the eigenvalues of matrix {} did not converge", index);
  });

  if (n > 1) restoreZeroEigenvalues(a);
  std::copy_n(a.data, n * n, spare.data());
  require(!SchurRoot<T>(a, index).isDoubtful() || isRootOf(a, spare.data()),
          "matrix {} is singular and has no principal square root", index);

  const Matrix<const T> vectors = {basis.data(), n, n, 1, n};
  const Matrix<T> half = {spare.data(), n, n, 1, n};
  multiply(vectors, a.matrix(), half);
  multiply(half, vectors.transposed(), a.matrix());
}

}  // namespace

Eigenpairs eigenpairsOf(const NDArray& x) {
  const LongType n = x.sizeAt(0);
  const NDArray copy = columnMajorCopy(x);
  const NDArray packed = newMatrices(x, n, n);
  Eigenpairs pairs = {NDArray('c', {2, n}, copy.dataType()),
                      NDArray('c', {2, n, n}, copy.dataType())};

  forEachMatrix(copy, [&]<class T>(LongType index) {
    const ColumnMajor<T> a(copy, index);
    const ColumnMajor<T> vectors(packed, index);
    T* values = pairs.values.data<T>();
    requireFinite(a, index);

    withWorkspace<T>([&](T* work, const int* length) {
      int info = 0;
      NDOPS_LAPACK(T, geev, "N", "V", &a.rows, a.data, &a.rows, values, values + n, nullptr,
                   &a.rows, vectors.data, &a.rows, work, length, &info);
      require(info == 0, "the eigenvalues did not converge");
    });
    require(std::all_of(values, values + 2 * n, [](T value) { return std::isfinite(value); }),
            "the eigenvalues overflow");
    unpackEigenvectors(vectors, values + n, pairs.vectors.data<T>());
  });
  return pairs;
}

NDArray squareRootOf(const NDArray& x) {
  NDArray roots = columnMajorCopy(x);
  forEachMatrix(roots, [&]<class T>(LongType index) {
    const ColumnMajor<T> a(roots, index);
    requireFinite(a, index);
    takeSquareRoot(a, index);
  });
  return roots;
}

}  // namespace sd::blas
