#include "blas/gemm/micro_kernels.h"

#define NDOPS_KERNEL_FILE "blas/gemm/micro_kernels.cpp"
#include "simd/each_target.h"

#include "blas/gemm/load_weights-inl.h"
#include "blas/gemm/tile_store-inl.h"

NDOPS_BEGIN_TARGET_CODE

using blas::Matrix;

// A deeper tile has the time to fetch its part of c while it multiplies.
constexpr LongType kDepthToHideFetch = 32;

// The rows of b to fetch ahead from the second-level cache, whose latency Intel's cores feel.
constexpr LongType kRowsAhead = 8;

template <class T, int kRows, int kVectors, class AnyTile>
void multiplyTile(const AnyTile& tile) {
  constexpr int kLanes = Vec<T>::kLanes;
  constexpr int kVectorsPerLine = 64 / sizeof(T) / kLanes;

  Vec<T> sums[kRows][kVectors];
  const T* a[kRows];
  HWY_UNROLL(8)
  for (int i = 0; i < kRows; ++i) {
    a[i] = tile.a[i];
    HWY_UNROLL(4)
    for (int j = 0; j < kVectors; ++j) sums[i][j] = 0;
  }

  const int fetchedRows = tile.depth > kDepthToHideFetch ? kRows : 0;
  for (int i = 0; i < fetchedRows; ++i) {
    HWY_UNROLL(4)
    for (int j = 0; j < kVectors; ++j) __builtin_prefetch(tile.c[i] + j * kLanes);
  }

  for (LongType k = 0; k < tile.depth; ++k) {
    const LongType column = tile.aColumn(k);
    const T* b = tile.b + k * tile.bRowStride;
    __builtin_prefetch(tile.ahead + k * tile.aheadStride, 0, 2);

    Vec<T> row[kVectors];
    HWY_UNROLL(4)
    for (int j = 0; j < kVectors; ++j) {
      row[j] = Vec<T>::load(b + j * kLanes);
      if (kVectors == kTileVectors && j % kVectorsPerLine == 0) {
        __builtin_prefetch(b + (kRowsAhead * kVectors + j) * kLanes);
      }
    }

    HWY_UNROLL(8)
    for (int i = 0; i < kRows; ++i) {
      const Vec<T> factor = a[i][column];
      HWY_UNROLL(4)
      for (int j = 0; j < kVectors; ++j) sums[i][j] = fma(factor, row[j], sums[i][j]);
    }
  }

  storeTile(tile, sums);
}

template <class T, class Stored>
void packPanels(Matrix<const Stored> b, T* panels, LongType width) {
  constexpr int kLanes = Vec<T>::kLanes;

  for (LongType k = 0; k < b.rows; ++k) {
    for (LongType left = 0; left < b.columns; left += width) {
      const Stored* from = b.data + k * b.rowStride + left;
      T* to = panels + left * b.rows + k * width;
      const LongType count = std::min(width, b.columns - left);

      LongType j = 0;
      for (; j + kLanes <= count; j += kLanes) loadWeights(from + j).store(to + j);
      if (j < count) loadWeights(from + j, count - j).store(to + j);
    }
  }
}

/// Adds x · y[j] to totals[j], for `kCount` rows y[j] that lie `stride` apart.
template <class T, int kCount, class Stored>
HWY_INLINE void addDots(const T* x, const Stored* y, LongType stride, LongType length, T* totals) {
  constexpr int kLanes = Vec<T>::kLanes;

  Vec<T> sums[kCount];
  HWY_UNROLL(4)
  for (int j = 0; j < kCount; ++j) sums[j] = 0;

  const auto addAt = [&](LongType k) HWY_ATTR {
    HWY_UNROLL(4)
    for (int j = 0; j < kCount; ++j) {
      sums[j] = fma(Vec<T>::load(x + k), loadWeights(y + j * stride + k), sums[j]);
    }
  };

  LongType k = 0;
  if constexpr (kIsHalfPrecision<Stored>) {
    // Such short rows end before the processor has learnt to fetch them, so the next ones are asked
    // for.
    constexpr int kLine = 64 / sizeof(Stored);
    for (; k + kLine <= length; k += kLine) {
      HWY_UNROLL(4)
      for (int j = 0; j < kCount; ++j) __builtin_prefetch(y + (kCount + j) * stride + k, 0, 2);
      HWY_UNROLL(4)
      for (int lane = 0; lane < kLine; lane += kLanes) addAt(k + lane);
    }
  }
  for (; k + kLanes <= length; k += kLanes) addAt(k);

  HWY_UNROLL(4)
  for (int j = 0; j < kCount; ++j) {
    if (const LongType rest = length - k; rest > 0) {
      sums[j] = fma(Vec<T>::load(x + k, rest), loadWeights(y + j * stride + k, rest), sums[j]);
    }
    totals[j] += sumOfLanes(sums[j]);
  }
}

template <class T, class Stored>
void multiplyByDots(Matrix<const T> a, Matrix<const Stored> b, Matrix<T> c, T alpha, T beta) {
  constexpr int kTogether = 4;

  // Long sums are more accurate when made of short ones.
  constexpr LongType kRun = 4096;

  for (LongType j = 0; j < b.rows;) {
    const int count = j + kTogether <= b.rows ? kTogether : 1;
    for (LongType i = 0; i < a.rows; ++i) {
      T totals[kTogether] = {};
      for (LongType k = 0; k < a.columns; k += kRun) {
        const T* x = a.data + i * a.rowStride + k;
        const Stored* y = b.data + j * b.rowStride + k;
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

/// Adds what `kRows` rows of b, from `first` on, give to `kResults` rows of c.
template <int kResults, int kRows, class T, class Stored>
HWY_INLINE void addRowGroup(Matrix<const T> a, Matrix<const Stored> b, LongType first, Matrix<T> c,
                            T alpha) {
  const Stored* top = b.data + first * b.rowStride;
  Vec<T> weights[kResults][kRows];
  HWY_UNROLL(16)
  for (int n = 0; n < kResults * kRows; ++n) {
    weights[n / kRows][n % kRows] = a(n / kRows, first + n % kRows);
  }

  const auto addAt = [&](LongType j, auto... lanes) HWY_ATTR {
    Vec<T> rows[kRows];
    HWY_UNROLL(8)
    for (int k = 0; k < kRows; ++k) rows[k] = loadWeights(top + k * b.rowStride + j, lanes...);

    HWY_UNROLL(2)
    for (int i = 0; i < kResults; ++i) {
      Vec<T> sum = 0;
      HWY_UNROLL(8)
      for (int k = 0; k < kRows; ++k) sum = fma(weights[i][k], rows[k], sum);

      T* result = c.data + i * c.rowStride + j;
      fma(sum, alpha, Vec<T>::load(result, lanes...)).store(result, lanes...);
    }
  };

  LongType j = 0;
  for (; j + Vec<T>::kLanes <= b.columns; j += Vec<T>::kLanes) addAt(j);
  if (j < b.columns) addAt(j, b.columns - j);
}

template <class T, class Stored>
HWY_FLATTEN void addWeightedRows(Matrix<const T> a, Matrix<const Stored> b, Matrix<T> c, T alpha) {
  // More rows than this crowd one another out of the cache if they lie a power of two apart.
  constexpr int kTogether = kIsHalfPrecision<Stored> ? 8 : 4;

  LongType k = 0;
  for (; k + kTogether <= b.rows; k += kTogether) {
    LongType i = 0;
    if constexpr (kIsHalfPrecision<Stored>) {
      for (; i + 2 <= c.rows; i += 2) {
        addRowGroup<2, kTogether>(a.rowRange(i, 2), b, k, c.rowRange(i, 2), alpha);
      }
    }
    for (; i < c.rows; ++i)
      addRowGroup<1, kTogether>(a.rowRange(i, 1), b, k, c.rowRange(i, 1), alpha);
  }
  for (; k < b.rows; ++k) {
    for (LongType i = 0; i < c.rows; ++i)
      addRowGroup<1, 1>(a.rowRange(i, 1), b, k, c.rowRange(i, 1), alpha);
  }
}

template <class T, class AnyTile, int... kIndex>
constexpr void listTiles(blas::TileKernels<AnyTile>& table, std::integer_sequence<int, kIndex...>) {
  ((table[kIndex / kTileVectors][kIndex % kTileVectors] =
        &multiplyTile<T, kIndex / kTileVectors + 1, kIndex % kTileVectors + 1, AnyTile>),
   ...);
}

template <class T, class Stored>
constexpr blas::FactorKernels<T, Stored> kFactorKernels = {
    &packPanels<T, Stored>, &multiplyByDots<T, Stored>, &addWeightedRows<T, Stored>};

template <class T>
constexpr blas::MicroKernels<T> listMicroKernels() {
  blas::MicroKernels<T> table = {.lanes = Vec<T>::kLanes,
                                 .panelColumns = kTileVectors * Vec<T>::kLanes,
                                 .stridedTiles = {},
                                 .indexedTiles = {},
                                 .plain = kFactorKernels<T, T>};
  if constexpr (std::is_same_v<T, float>) {
    table.halves = kFactorKernels<T, float16>;
    table.bfloats = kFactorKernels<T, bfloat16>;
  }

  constexpr auto kShapes = std::make_integer_sequence<int, blas::kTileRows * kTileVectors>();
  listTiles<T, blas::StridedTile<T>>(table.stridedTiles, kShapes);
  listTiles<T, blas::IndexedTile<T>>(table.indexedTiles, kShapes);
  return table;
}

template <class T>
constexpr blas::MicroKernels<T> kMicroKernels = listMicroKernels<T>();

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
const MicroKernels<T>& microKernels() {
  return *NDOPS_FOR_TARGET(kMicroKernels<T>);
}

template <class T>
void multiplyIntegers(Matrix<const T> a, Matrix<const T> b, Matrix<T> c, T alpha, T beta) {
  NDOPS_FOR_TARGET(multiplyWrapping<T>)(a, b, c, alpha, beta);
}

template const MicroKernels<float>& microKernels();
template const MicroKernels<double>& microKernels();
template void multiplyIntegers(Matrix<const std::uint32_t>, Matrix<const std::uint32_t>,
                               Matrix<std::uint32_t>, std::uint32_t, std::uint32_t);
template void multiplyIntegers(Matrix<const std::uint64_t>, Matrix<const std::uint64_t>,
                               Matrix<std::uint64_t>, std::uint64_t, std::uint64_t);

}  // namespace sd::blas

#endif
