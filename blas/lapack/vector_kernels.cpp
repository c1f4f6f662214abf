#include "blas/lapack/vector_kernels.h"

#include <algorithm>
#include <utility>

#define NDOPS_KERNEL_FILE "blas/lapack/vector_kernels.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

using blas::Matrix;

/// Calls `step(i)` for whole vectors, and `step(i, lanes)` for the rest.
template <class T, class Step>
HWY_INLINE void forEachVector(LongType count, const Step& step) {
  LongType i = 0;
  for (; i + Vec<T>::kLanes <= count; i += Vec<T>::kLanes) step(i);
  if (i < count) step(i, count - i);
}

/// The same for `total = step(total, i)`, in four chains that `join` brings together.
template <class T, class Step, class Join>
HWY_INLINE Vec<T> foldVectors(LongType count, const Step& step, const Join& join) {
  constexpr LongType kLanes = Vec<T>::kLanes;
  Vec<T> totals[4] = {0, 0, 0, 0};

  LongType i = 0;
  for (; i + 4 * kLanes <= count; i += 4 * kLanes) {
    HWY_UNROLL(4)
    for (int k = 0; k < 4; ++k) totals[k] = step(totals[k], i + k * kLanes);
  }
  for (; i + kLanes <= count; i += kLanes) totals[0] = step(totals[0], i);
  if (i < count) totals[1] = step(totals[1], i, count - i);
  return join(join(totals[0], totals[1]), join(totals[2], totals[3]));
}

template <class T>
HWY_FLATTEN T dotOf(const T* x, const T* y, LongType count) {
  return sumOfLanes(foldVectors<T>(
      count,
      [=](Vec<T> sum, LongType i, auto... lanes) HWY_ATTR {
        return fma(Vec<T>::load(x + i, lanes...), Vec<T>::load(y + i, lanes...), sum);
      },
      [](Vec<T> a, Vec<T> b) HWY_ATTR { return a + b; }));
}

template <class T>
HWY_FLATTEN T sumOfMagnitudes(const T* x, LongType count) {
  return sumOfLanes(foldVectors<T>(
      count,
      [=](Vec<T> sum, LongType i, auto... lanes)
          HWY_ATTR { return sum + abs(Vec<T>::load(x + i, lanes...)); },
      [](Vec<T> a, Vec<T> b) HWY_ATTR { return a + b; }));
}

template <class T>
HWY_FLATTEN T largestMagnitude(const T* x, LongType count) {
  return maxOfLanes(foldVectors<T>(
      count,
      [=](Vec<T> most, LongType i, auto... lanes)
          HWY_ATTR { return max(abs(Vec<T>::load(x + i, lanes...)), most); },
      [](Vec<T> a, Vec<T> b) HWY_ATTR { return max(a, b); }));
}

template <class T>
LongType findMagnitude(const T* x, LongType count, T magnitude) {
  LongType i = 0;
  for (; i + Vec<T>::kLanes <= count; i += Vec<T>::kLanes) {
    const Mask<T> found = abs(Vec<T>::load(x + i)) == Vec<T>(magnitude);
    if (found.any()) return i + found.first();
  }
  while (i < count && std::abs(x[i]) != magnitude) ++i;
  return i;
}

template <class T>
HWY_FLATTEN void scaleVector(T* x, LongType count, T factor) {
  forEachVector<T>(count, [=](LongType i, auto... lanes) HWY_ATTR {
    (Vec<T>::load(x + i, lanes...) * factor).store(x + i, lanes...);
  });
}

template <class T>
HWY_FLATTEN void addMultiple(T factor, const T* x, T* y, LongType count) {
  forEachVector<T>(count, [=](LongType i, auto... lanes) HWY_ATTR {
    fma(Vec<T>::load(x + i, lanes...), factor, Vec<T>::load(y + i, lanes...))
        .store(y + i, lanes...);
  });
}

template <class T>
HWY_FLATTEN T addMultipleAndDot(T factor, const T* x, T* y, const T* z, LongType count) {
  return sumOfLanes(foldVectors<T>(
      count,
      [=](Vec<T> sum, LongType i, auto... lanes) HWY_ATTR {
        const Vec<T> values = Vec<T>::load(x + i, lanes...);
        fma(values, factor, Vec<T>::load(y + i, lanes...)).store(y + i, lanes...);
        return fma(values, Vec<T>::load(z + i, lanes...), sum);
      },
      [](Vec<T> a, Vec<T> b) HWY_ATTR { return a + b; }));
}

template <class T>
HWY_FLATTEN void rotateVectors(T* x, T* y, LongType count, T c, T s) {
  forEachVector<T>(count, [=](LongType i, auto... lanes) HWY_ATTR {
    const Vec<T> first = Vec<T>::load(x + i, lanes...);
    const Vec<T> second = Vec<T>::load(y + i, lanes...);
    fma(first, c, second * s).store(x + i, lanes...);
    fma(first, -s, second * c).store(y + i, lanes...);
  });
}

template <class T>
void solveLower(Matrix<const T> t, bool hasUnitDiagonal, Matrix<T> x) {
  for (LongType i = 0; i < x.rows; ++i) {
    for (LongType j = 0; j < x.columns; j += Vec<T>::kLanes) {
      T* column = x.data + j;
      Vec<T> rest = Vec<T>::load(column + i * x.rowStride);
      for (LongType k = 0; k < i; ++k) {
        rest = fma(Vec<T>::load(column + k * x.rowStride), -t(i, k), rest);
      }
      (hasUnitDiagonal ? rest : rest / t(i, i)).store(column + i * x.rowStride);
    }
  }
}

template <class T>
void multiplyLower(Matrix<const T> t, bool hasUnitDiagonal, Matrix<T> x) {
  for (LongType i = x.rows - 1; i >= 0; --i) {
    for (LongType j = 0; j < x.columns; j += Vec<T>::kLanes) {
      T* column = x.data + j;
      Vec<T> sum = Vec<T>::load(column + i * x.rowStride) * (hasUnitDiagonal ? 1 : t(i, i));
      for (LongType k = 0; k < i; ++k) {
        sum = fma(Vec<T>::load(column + k * x.rowStride), t(i, k), sum);
      }
      sum.store(column + i * x.rowStride);
    }
  }
}

/// Takes from column j its multiples of the columns to its left, which are finished.
template <class T>
HWY_INLINE void eliminateColumn(Matrix<T> a, LongType j) {
  constexpr LongType kLanes = Vec<T>::kLanes;
  T* column = a.data + j * a.columnStride;
  const auto eliminateElement = [&](LongType i) HWY_ATTR {
    T rest = column[i];
    for (LongType k = 0; k < std::min(i, j); ++k) rest -= a(i, k) * column[k];
    column[i] = rest;
  };

  // The rows above j are the factors for the others.
  LongType i = 1;
  for (; i < j; ++i) eliminateElement(i);
  for (i = j; i + kLanes <= a.rows; i += kLanes) {
    Vec<T> rest = Vec<T>::load(column + i);
    for (LongType k = 0; k < j; ++k) rest = fma(Vec<T>::load(&a(i, k)), -column[k], rest);
    rest.store(column + i);
  }
  for (; i < a.rows; ++i) eliminateElement(i);
}

/// The first element of the largest magnitude, passing over NaN.
template <class T>
HWY_INLINE LongType pivotOf(const T* x, LongType count) {
  if (count >= 4 * Vec<T>::kLanes) {
    const LongType found = findMagnitude(x, count, largestMagnitude(x, count));
    return found < count ? found : 0;
  }

  LongType best = 0;
  for (LongType i = 1; i < count; ++i) best = std::abs(x[i]) > std::abs(x[best]) ? i : best;
  return best;
}

template <class T>
void factorPanel(Matrix<T> a, int* swaps) {
  a.rowStride = 1;
  for (LongType j = 0; j < a.columns; ++j) {
    eliminateColumn(a, j);

    T* column = &a(0, j);
    swaps[j] = static_cast<int>(j + pivotOf(column + j, a.rows - j));
    for (LongType k = 0; k < a.columns; ++k) std::swap(a(j, k), a(swaps[j], k));

    // Not by the reciprocal: equal rows must cancel exactly.
    const T pivot = column[j];
    for (LongType i = j + 1; pivot != 0 && i < a.rows; ++i) column[i] /= pivot;
  }
}

template <class T>
constexpr blas::VectorKernels<T> kVectorKernels = {.dot = &dotOf<T>,
                                                   .sumOfMagnitudes = &sumOfMagnitudes<T>,
                                                   .largestMagnitude = &largestMagnitude<T>,
                                                   .findMagnitude = &findMagnitude<T>,
                                                   .scale = &scaleVector<T>,
                                                   .axpy = &addMultiple<T>,
                                                   .axpyAndDot = &addMultipleAndDot<T>,
                                                   .rotate = &rotateVectors<T>,
                                                   .solveLower = &solveLower<T>,
                                                   .multiplyLower = &multiplyLower<T>,
                                                   .factorPanel = &factorPanel<T>};

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::blas {

template <class T>
const VectorKernels<T>& vectorKernels() {
  return *NDOPS_FOR_TARGET(kVectorKernels<T>);
}

template const VectorKernels<float>& vectorKernels();
template const VectorKernels<double>& vectorKernels();

}  // namespace sd::blas

#endif
