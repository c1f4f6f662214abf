#include "blas/attention/block_kernels.h"

// clang-format off
#define NDOPS_KERNEL_FILE "blas/attention/block_kernels.cpp"
#include "simd/each_target.h"
#include "kernels/layers/shifted_exp-inl.h"
#include "simd/two_to_the-inl.h"
// clang-format on

NDOPS_BEGIN_TARGET_CODE

using blas::Matrix;
using blas::QueryPanel;

/// Only float32 on real vectors is worth the code for wide tiles.
template <class T>
constexpr int kMostVectors =
    !std::is_same_v<T, float> || HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128 ? 1
    : HWY_TARGET == HWY_AVX3                                                          ? 4
                                                                                      : 2;

template <int kVectors>
constexpr int kStripRows = kVectors == 1 ? 8 : blas::kTileRows;

/// exp for x <= 0 or NaN.
template <class T>
HWY_INLINE Vec<T> weightOf(Vec<T> x) {
  if constexpr (std::is_same_v<T, float> && HWY_TARGET != HWY_AVX3) {
    return normalTwoToThe(x * std::numbers::log2e);
  } else {
    return expOfShifted(x);
  }
}

/// sums += a b, for the rows of `a` from `top` on. Past its end, the last row stands in.
template <class T, int kRows, int kVectors>
HWY_INLINE void addProducts(Matrix<const T> a, LongType top, const T* b,
                            Vec<T> (&sums)[kRows][kVectors]) {
  constexpr int kLanes = Vec<T>::kLanes;

  const T* rows[kRows];
  HWY_UNROLL(8)
  for (int i = 0; i < kRows; ++i) rows[i] = a.data + HWY_MIN(top + i, a.rows - 1) * a.rowStride;

  const T* const end = b + a.columns * kVectors * kLanes;
  HWY_UNROLL(2)
  for (LongType column = 0; b != end; column += a.columnStride, b += kVectors * kLanes) {
    Vec<T> row[kVectors];
    HWY_UNROLL(4)
    for (int j = 0; j < kVectors; ++j) row[j] = Vec<T>::load(b + j * kLanes);

    HWY_UNROLL(8)
    for (int i = 0; i < kRows; ++i) {
      const Vec<T> factor = rows[i][column];
      HWY_UNROLL(4)
      for (int j = 0; j < kVectors; ++j) sums[i][j] = fma(factor, row[j], sums[i][j]);
    }
  }
}

/// A strip of c becomes `start(its vector, j)` plus a strip of a b.
template <class T, int kRows, int kVectors, class Start>
HWY_INLINE void multiplyStrip(Matrix<const T> a, LongType top, const T* b, T* c, Start start) {
  constexpr int kLanes = Vec<T>::kLanes;
  c += top * kVectors * kLanes;

  Vec<T> sums[kRows][kVectors];
  HWY_UNROLL(32)
  for (int k = 0; k < kRows * kVectors; ++k) {
    sums[k / kVectors][k % kVectors] = start(c + k * kLanes, k % kVectors);
  }
  addProducts(a, top, b, sums);
  HWY_UNROLL(32)
  for (int k = 0; k < kRows * kVectors; ++k) sums[k / kVectors][k % kVectors].store(c + k * kLanes);
}

template <class T>
HWY_INLINE void fetchRows(Matrix<const T> m, LongType top, int count) {
  for (int i = 0; i < count; ++i) {
    for (LongType j = 0; j < m.columns; j += 64 / sizeof(T)) {
      __builtin_prefetch(m.data + (top + i) * m.rowStride + j, 0, 2);
    }
  }
}

template <class T, int kVectors>
HWY_FLATTEN void scoreKeys(const QueryPanel<T>& panel, Matrix<const T> keys,
                           const Matrix<const T>* values) {
  constexpr int kRows = kStripRows<kVectors>;
  for (LongType top = 0; top < keys.rows; top += kRows) {
    if (values != nullptr) {
      fetchRows(keys, top + 2 * kRows, kRows);
      fetchRows(*values, top, kRows);
    }
    multiplyStrip<T, kRows, kVectors>(keys, top, panel.queries, panel.scores,
                                      [](const T*, int) HWY_ATTR { return Vec<T>(0); });
  }
}

template <class T, int kVectors>
void addBias(const QueryPanel<T>& panel, Matrix<const T> bias) {
  T* scores = panel.scores;
  for (LongType key = 0; key < bias.rows; ++key) {
    const T* row = bias.data + key * bias.rowStride;
    for (int j = 0; j < kVectors; ++j, scores += Vec<T>::kLanes) {
      const Vec<T> added = bias.columnStride == 0 ? *row : Vec<T>::load(row + j * Vec<T>::kLanes);
      (Vec<T>::load(scores) + added).store(scores);
    }
  }
}

template <class T, int kVectors>
HWY_FLATTEN void weighKeys(const QueryPanel<T>& panel, LongType keys, bool hasRanges) {
  constexpr int kLanes = Vec<T>::kLanes;
  constexpr LongType kWidth = LongType{kVectors} * kLanes;

  for (int j = 0; j < kWidth; j += kLanes) {
    T* const scores = panel.scores + j;
    const Vec<T> first = Vec<T>::load(panel.firsts + j);
    const Vec<T> end = Vec<T>::load(panel.ends + j);
    Vec<T> key = 0;
    for (LongType k = 0; hasRanges && k < keys; ++k, key = key + 1) {
      where(key >= first && key < end, Vec<T>::load(scores + k * kWidth), -kInfinity<T>)
          .store(scores + k * kWidth);
    }

    // A NaN never becomes the shift, and shows in its own weight.
    const Vec<T> oldShift = Vec<T>::load(panel.shifts + j);
    Vec<T> tops[] = {oldShift, oldShift};
    for (LongType k = 0; k < keys; k += 2) {
      tops[0] = max(Vec<T>::load(scores + k * kWidth), tops[0]);
      tops[1] = max(Vec<T>::load(scores + HWY_MIN(k + 1, keys - 1) * kWidth), tops[1]);
    }
    const Vec<T> shift = max(tops[0], tops[1]);

    Vec<T> total = 0;
    HWY_UNROLL(2)
    for (LongType k = 0; k < keys; ++k) {
      const Vec<T> weight = weightOf(Vec<T>::load(scores + k * kWidth) - shift);
      weight.store(scores + k * kWidth);
      total = total + weight;
    }

    const Vec<T> decay = weightOf(oldShift - shift);
    fma(Vec<T>::load(panel.totals + j), decay, total).store(panel.totals + j);
    decay.store(panel.decays + j);
    shift.store(panel.shifts + j);
  }
}

template <class T, int kVectors>
HWY_FLATTEN void addValues(const QueryPanel<T>& panel, Matrix<const T> values) {
  constexpr int kRows = kStripRows<kVectors>;
  const Matrix<const T> features = values.transposed();
  const auto decayed = [&](const T* sums, int j) HWY_ATTR {
    return Vec<T>::load(sums) * Vec<T>::load(panel.decays + j * Vec<T>::kLanes);
  };

  // The usual numbers of features leave four or eight after strips of six.
  LongType top = 0;
  for (; top < features.rows; top += kRows) {
    const LongType rest = features.rows - top;
    if (kVectors > 1 && (rest <= 4 || rest == 8)) break;
    multiplyStrip<T, kRows, kVectors>(features, top, panel.scores, panel.sums, decayed);
  }
  for (; kVectors > 1 && top < features.rows; top += 4) {
    multiplyStrip<T, 4, kVectors>(features, top, panel.scores, panel.sums, decayed);
  }
}

template <class T>
void scaleRow(const T* source, LongType count, T factor, T* target) {
  LongType k = 0;
  for (; k + Vec<T>::kLanes <= count; k += Vec<T>::kLanes) {
    (Vec<T>::load(source + k) * factor).store(target + k);
  }
  for (; k < count; ++k) target[k] = source[k] * factor;
}

template <class T, int... kIndex>
constexpr blas::BlockKernels<T> listBlockKernels(std::integer_sequence<int, kIndex...>) {
  return {.lanes = Vec<T>::kLanes,
          .mostQueries = kMostVectors<T> * Vec<T>::kLanes,
          .scale = &scaleRow<T>,
          .widths = {{&scoreKeys<T, kIndex + 1>, &addBias<T, kIndex + 1>, &weighKeys<T, kIndex + 1>,
                      &addValues<T, kIndex + 1>}...}};
}

template <class T>
constexpr blas::BlockKernels<T> kBlockKernels =
    listBlockKernels<T>(std::make_integer_sequence<int, kMostVectors<T>>());

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::blas {

template <class T>
const BlockKernels<T>& blockKernels() {
  return *NDOPS_FOR_TARGET(kBlockKernels<T>);
}

template const BlockKernels<float>& blockKernels();
template const BlockKernels<double>& blockKernels();

}  // namespace sd::blas

#endif
