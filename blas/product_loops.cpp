#include "blas/product_loops.h"

#define NDOPS_KERNEL_FILE "blas/product_loops.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

using blas::Matrix;

// The sums, one row of b and one element of a must all stay in the 16 or 32 registers.
constexpr int kTileVectors = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64 ? 4 : 2;

// A deeper tile has the time to fetch its part of c while it multiplies.
constexpr LongType kDepthToHideFetch = 32;

template <class T>
HWY_NOINLINE void finishPartOfVector(Vec<T> scaled, T beta, T* c, LongType count) {
  (beta == 0 ? scaled : fma(Vec<T>::load(c, count), beta, scaled)).store(c, count);
}

template <class T, int kRows, int kVectors>
void multiplyTile(const blas::Tile<T>& tile) {
  constexpr int kLanes = Vec<T>::kLanes;

  Vec<T> sums[kRows][kVectors];
  HWY_UNROLL(8)
  for (int i = 0; i < kRows; ++i) {
    HWY_UNROLL(4)
    for (int j = 0; j < kVectors; ++j) sums[i][j] = 0;
  }

  const int fetchedRows = tile.depth > kDepthToHideFetch ? kRows : 0;
  for (int i = 0; i < fetchedRows; ++i) {
    HWY_UNROLL(4)
    for (int j = 0; j < kVectors; ++j)
      __builtin_prefetch(tile.c + i * tile.cRowStride + j * kLanes);
  }

  for (LongType k = 0; k < tile.depth; ++k) {
    const T* a = tile.a + k * tile.aColumnStride;
    const T* b = tile.b + k * tile.bRowStride;
    __builtin_prefetch(tile.ahead + k * tile.aheadStride, 0, 2);

    Vec<T> row[kVectors];
    HWY_UNROLL(4)
    for (int j = 0; j < kVectors; ++j) row[j] = Vec<T>::load(b + j * kLanes);

    HWY_UNROLL(8)
    for (int i = 0; i < kRows; ++i) {
      const Vec<T> factor = a[i * tile.aRowStride];
      HWY_UNROLL(4)
      for (int j = 0; j < kVectors; ++j) sums[i][j] = fma(factor, row[j], sums[i][j]);
    }
  }

  const Vec<T> alpha = tile.alpha;
  const T beta = tile.beta;
  const LongType cRowStride = tile.cRowStride;
  const LongType lastLanes = tile.columns - (kVectors - 1) * kLanes;
  const int wholeVectors = lastLanes == kLanes ? kVectors : kVectors - 1;
  T* const corner = tile.c;

  Vec<T> ragged[kRows];
  HWY_UNROLL(8)
  for (int i = 0; i < kRows; ++i) {
    ragged[i] = alpha * sums[i][kVectors - 1];
    HWY_UNROLL(4)
    for (int j = 0; j < kVectors; ++j) {
      if (j == kVectors - 1 && j == wholeVectors) continue;

      T* c = corner + i * cRowStride + j * kLanes;
      const Vec<T> scaled = alpha * sums[i][j];
      (beta == 0 ? scaled : fma(Vec<T>::load(c), beta, scaled)).store(c);
    }
  }
  for (int i = 0; wholeVectors < kVectors && i < kRows; ++i) {
    finishPartOfVector(ragged[i], beta, corner + i * cRowStride + wholeVectors * kLanes, lastLanes);
  }
}

template <class T>
void packPanels(Matrix<const T> b, T* panels) {
  constexpr int kLanes = Vec<T>::kLanes;
  constexpr int kWidth = kTileVectors * kLanes;

  for (LongType k = 0; k < b.rows; ++k) {
    const T* from = b.data + k * b.rowStride;
    const auto placeOf = [&](LongType j) {
      return panels + (j & -kWidth) * b.rows + k * kWidth + (j & (kWidth - 1));
    };

    LongType j = 0;
    for (; j + kLanes <= b.columns; j += kLanes) Vec<T>::load(from + j).store(placeOf(j));
    if (j < b.columns) Vec<T>::load(from + j, b.columns - j).store(placeOf(j));
  }
}

/// Adds x · y[j] to totals[j], for `kCount` rows y[j] that lie `stride` apart.
template <class T, int kCount>
HWY_INLINE void addDots(const T* x, const T* y, LongType stride, LongType length, T* totals) {
  constexpr int kLanes = Vec<T>::kLanes;

  Vec<T> sums[kCount];
  HWY_UNROLL(4)
  for (int j = 0; j < kCount; ++j) sums[j] = 0;

  LongType k = 0;
  for (; k + kLanes <= length; k += kLanes) {
    HWY_UNROLL(4)
    for (int j = 0; j < kCount; ++j) {
      sums[j] = fma(Vec<T>::load(x + k), Vec<T>::load(y + j * stride + k), sums[j]);
    }
  }

  HWY_UNROLL(4)
  for (int j = 0; j < kCount; ++j) {
    if (const LongType rest = length - k; rest > 0) {
      sums[j] = fma(Vec<T>::load(x + k, rest), Vec<T>::load(y + j * stride + k, rest), sums[j]);
    }
    totals[j] += sumOfLanes(sums[j]);
  }
}

template <class T>
void multiplyByDots(Matrix<const T> a, Matrix<const T> b, Matrix<T> c, T alpha, T beta) {
  constexpr int kTogether = 4;

  // Long sums are more accurate when made of short ones.
  constexpr LongType kRun = 4096;

  for (LongType j = 0; j < b.rows;) {
    const int count = j + kTogether <= b.rows ? kTogether : 1;
    for (LongType i = 0; i < a.rows; ++i) {
      T totals[kTogether] = {};
      for (LongType k = 0; k < a.columns; k += kRun) {
        const T* x = a.data + i * a.rowStride + k;
        const T* y = b.data + j * b.rowStride + k;
        const LongType length = std::min(kRun, a.columns - k);
        if (count == kTogether) {
          addDots<T, kTogether>(x, y, b.rowStride, length, totals);
        } else {
          addDots<T, 1>(x, y, b.rowStride, length, totals);
        }
      }

      for (int k = 0; k < count; ++k) {
        T& result = c.data[i * c.rowStride + (j + k) * c.columnStride];
        result = beta == 0 ? alpha * totals[k] : alpha * totals[k] + beta * result;
      }
    }
    j += count;
  }
}

template <class T, int kRows>
HWY_INLINE void addRowGroup(Matrix<const T> a, Matrix<const T> b, LongType first, T* c, T alpha) {
  const T* top = b.data + first * b.rowStride;
  Vec<T> weights[kRows];
  HWY_UNROLL(8)
  for (int k = 0; k < kRows; ++k) weights[k] = a.data[(first + k) * a.columnStride];

  const auto addAt = [&](LongType j, auto... lanes) HWY_ATTR {
    Vec<T> sum = 0;
    HWY_UNROLL(8)
    for (int k = 0; k < kRows; ++k) {
      sum = fma(weights[k], Vec<T>::load(top + k * b.rowStride + j, lanes...), sum);
    }
    fma(sum, alpha, Vec<T>::load(c + j, lanes...)).store(c + j, lanes...);
  };

  LongType j = 0;
  for (; j + Vec<T>::kLanes <= b.columns; j += Vec<T>::kLanes) addAt(j);
  if (j < b.columns) addAt(j, b.columns - j);
}

template <class T>
HWY_FLATTEN void addWeightedRows(Matrix<const T> a, Matrix<const T> b, T* c, T alpha) {
  // More rows than this crowd one another out of the cache if they lie a power of two apart.
  constexpr int kTogether = 4;

  LongType k = 0;
  for (; k + kTogether <= b.rows; k += kTogether) addRowGroup<T, kTogether>(a, b, k, c, alpha);
  for (; k < b.rows; ++k) addRowGroup<T, 1>(a, b, k, c, alpha);
}

template <class T, int... kIndex>
constexpr blas::ProductLoops<T> makeProductLoops(std::integer_sequence<int, kIndex...>) {
  blas::ProductLoops<T> loops = {
      Vec<T>::kLanes,     kTileVectors * Vec<T>::kLanes, {}, &packPanels<T>, &multiplyByDots<T>,
      &addWeightedRows<T>};
  ((loops.tiles[kIndex / kTileVectors][kIndex % kTileVectors] =
        &multiplyTile<T, kIndex / kTileVectors + 1, kIndex % kTileVectors + 1>),
   ...);
  return loops;
}

template <class T>
constexpr blas::ProductLoops<T> kProductLoops =
    makeProductLoops<T>(std::make_integer_sequence<int, blas::kTileRows * kTileVectors>());

template <class T>
void multiplyWrapping(Matrix<const T> a, Matrix<const T> b, Matrix<T> c, T alpha, T beta) {
  // A block of b stays in cache for all rows of a.
  constexpr LongType kBlockRows = 128;
  constexpr LongType kBlockColumns = 256;

  for (LongType left = 0; left < c.columns; left += kBlockColumns) {
    const LongType columns = std::min(kBlockColumns, c.columns - left);
    for (LongType top = 0; top == 0 || top < b.rows; top += kBlockRows) {
      for (LongType i = 0; i < c.rows; ++i) {
        T* __restrict sums = c.data + i * c.rowStride + left;
        for (LongType j = 0; top == 0 && j < columns; ++j) sums[j] = beta == 0 ? 0 : beta * sums[j];

        for (LongType k = top; k < std::min(top + kBlockRows, b.rows); ++k) {
          const T factor = alpha * a.data[i * a.rowStride + k];
          const T* __restrict row = b.data + k * b.rowStride + left;
          for (LongType j = 0; j < columns; ++j) sums[j] += factor * row[j];
        }
      }
    }
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::blas {

template <class T>
const ProductLoops<T>& productLoops() {
  return *NDOPS_FOR_TARGET(kProductLoops<T>);
}

template <class T>
void multiplyIntegers(Matrix<const T> a, Matrix<const T> b, Matrix<T> c, T alpha, T beta) {
  NDOPS_FOR_TARGET(multiplyWrapping<T>)(a, b, c, alpha, beta);
}

template const ProductLoops<float>& productLoops();
template const ProductLoops<double>& productLoops();
template void multiplyIntegers(Matrix<const std::uint32_t>, Matrix<const std::uint32_t>,
                               Matrix<std::uint32_t>, std::uint32_t, std::uint32_t);
template void multiplyIntegers(Matrix<const std::uint64_t>, Matrix<const std::uint64_t>,
                               Matrix<std::uint64_t>, std::uint64_t, std::uint64_t);

}  // namespace sd::blas

#endif
