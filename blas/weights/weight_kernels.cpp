#include "blas/weights/weight_kernels.h"

#include "ndops/half.h"

#define NDOPS_KERNEL_FILE "blas/weights/weight_kernels.cpp"
#include "simd/each_target.h"

#include "blas/gemm/load_weights-inl.h"
#include "blas/gemm/tile_store-inl.h"

NDOPS_BEGIN_TARGET_CODE

using blas::WeightTile;
using Floats = Vec<float>;

constexpr int kLanes = Floats::kLanes;
constexpr int kPanelColumns = kTileVectors * kLanes;

// Eight sums hide the latency of a multiply-add.
constexpr int kPanelsInARow = 8 / kTileVectors;

/// Exactly, if the values fit the format.
template <class Stored>
HWY_INLINE void storeWeights(Floats values, Stored* to) {
  if constexpr (std::is_same_v<Stored, float>) {
    values.store(to);
  } else if constexpr (std::is_same_v<Stored, bfloat16>) {
    const hn::Rebind<std::uint16_t, Floats::Tag> narrow;
    hn::StoreU(hn::TruncateTo(narrow, hn::ShiftRight<16>(bitsOf(values))), narrow,
               reinterpret_cast<std::uint16_t*>(to));
  } else if constexpr (kHasHalves) {
    const hn::Rebind<hwy::float16_t, Floats::Tag> narrow;
    hn::StoreU(hn::DemoteTo(narrow, values.raw), narrow, reinterpret_cast<hwy::float16_t*>(to));
  } else {
    float lanes[kLanes];
    values.store(lanes);
    std::transform(lanes, lanes + kLanes, to, [](float lane) { return Stored(lane); });
  }
}

/// The cache lines of a panel's row.
template <class Stored>
constexpr int kRowLines = std::max<int>(kPanelColumns * sizeof(Stored) / 64, 1);

template <class Stored, int kRows, int kVectors, bool kIsCached>
HWY_INLINE void multiplyTile(const WeightTile& tile) {
  // Intel's cores with AVX-512 feel the latency of the second-level cache.
  constexpr int kRowsAhead = 8;

  Floats sums[kRows][kVectors];
  const float* a[kRows];
  HWY_UNROLL(8)
  for (int i = 0; i < kRows; ++i) {
    a[i] = tile.a[i];
    HWY_UNROLL(4)
    for (int j = 0; j < kVectors; ++j) {
      sums[i][j] = 0;
      if (j * kLanes % 16 == 0) __builtin_prefetch(tile.c[i] + j * kLanes);
    }
  }

  const auto* b = reinterpret_cast<const Stored*>(tile.b);
  const std::byte* ahead = tile.ahead;
  const LongType aheadStep = tile.aheadStep;
  const LongType depth = tile.depth;

  HWY_UNROLL(2)
  for (LongType k = 0; k < depth; ++k, b += kPanelColumns, ahead += aheadStep) {
    HWY_UNROLL(4)
    for (int line = 0; line < (kIsCached ? 1 : kRowLines<Stored>); ++line) {
      __builtin_prefetch(ahead + 64 * line, 0, 2);
    }

    Floats row[kVectors];
    HWY_UNROLL(4)
    for (int j = 0; j < kVectors; ++j) {
      row[j] = loadWeights(b + j * kLanes);
      if (HWY_TARGET == HWY_AVX3 && j * kLanes * sizeof(Stored) % 64 == 0) {
        __builtin_prefetch(b + kRowsAhead * kPanelColumns + j * kLanes);
      }
    }

    HWY_UNROLL(8)
    for (int i = 0; i < kRows; ++i) {
      const Floats factor = a[i][k];
      HWY_UNROLL(4)
      for (int j = 0; j < kVectors; ++j) sums[i][j] = fma(factor, row[j], sums[i][j]);
    }
  }
  storeTile(tile, sums);
}

template <class Stored, int kRows>
HWY_FLATTEN void streamTile(const WeightTile& tile) {
  multiplyTile<Stored, kRows, kTileVectors, false>(tile);
}

/// The last panel may need fewer vectors.
template <int kRows, int kVectors>
HWY_INLINE void multiplyCachedTile(const WeightTile& tile) {
  if constexpr (kVectors > 1) {
    if (tile.columns <= (kVectors - 1) * kLanes)
      return multiplyCachedTile<kRows, kVectors - 1>(tile);
  }
  multiplyTile<float, kRows, kVectors, true>(tile);
}

template <int kRows>
HWY_FLATTEN void multiplyStrip(const WeightTile& strip, LongType aheadStride) {
  WeightTile tile = strip;
  int row = kRows;
  for (LongType left = 0; left < strip.columns; left += kPanelColumns, ++row) {
    for (LongType k = 0; row < 2 * kRows && k < tile.depth; k += 16) {
      __builtin_prefetch(tile.a[row] + k, 0, 2);
    }

    tile.columns = HWY_MIN(strip.columns - left, LongType{kPanelColumns});
    multiplyCachedTile<kRows, kTileVectors>(tile);
    tile.b += tile.panelStride;
    tile.c.data += kPanelColumns;
    if (tile.bias != nullptr) tile.bias += kPanelColumns;
    tile.ahead += aheadStride;
  }
}

/// Reading several panels side by side keeps more loads from memory in flight.
template <class Stored>
HWY_FLATTEN void multiplyWeightRow(const WeightTile& tile) {
  constexpr LongType kBytesAhead = 1024;

  Floats sums[kPanelsInARow][1][kTileVectors];
  const Stored* panels[kPanelsInARow];
  HWY_UNROLL(4)
  for (int p = 0; p < kPanelsInARow; ++p) {
    panels[p] = reinterpret_cast<const Stored*>(tile.b + p * tile.panelStride);
    HWY_UNROLL(4)
    for (int j = 0; j < kTileVectors; ++j) sums[p][0][j] = 0;
  }

  const float* a = tile.a[0];
  for (LongType k = 0; k < tile.depth; ++k) {
    const Floats factor = a[k];
    HWY_UNROLL(4)
    for (int p = 0; p < kPanelsInARow; ++p) {
      const auto* ahead =
          reinterpret_cast<const std::byte*>(panels[p] + k * kPanelColumns) + kBytesAhead;
      HWY_UNROLL(4)
      for (int line = 0; line < kRowLines<Stored>; ++line) __builtin_prefetch(ahead + 64 * line);

      HWY_UNROLL(4)
      for (int j = 0; j < kTileVectors; ++j) {
        const Floats weights = loadWeights(panels[p] + k * kPanelColumns + j * kLanes);
        sums[p][0][j] = fma(factor, weights, sums[p][0][j]);
      }
    }
  }

  WeightTile part = tile;
  part.columns = kPanelColumns;
  HWY_UNROLL(4)
  for (const auto& ofPanel : sums) {
    storeTile(part, ofPanel);
    part.c.data += kPanelColumns;
    if (part.bias != nullptr) part.bias += kPanelColumns;
  }
}

template <class Stored>
void widenPanel(const std::byte* panel, LongType depth, float* target) {
  const auto* weights = reinterpret_cast<const Stored*>(panel);
  for (LongType k = 0; k < depth * kPanelColumns; k += kLanes) {
    loadWeights(weights + k).store(target + k);
  }
}

template <class Stored>
bool narrowPanel(blas::Matrix<const float> rows, std::byte* panel) {
  const hn::RebindToUnsigned<Floats::Tag> bits;
  auto differences = hn::Zero(bits);

  auto* to = reinterpret_cast<Stored*>(panel);
  for (LongType k = 0; k < rows.rows; ++k) {
    for (LongType j = 0; j < kPanelColumns; j += kLanes, to += kLanes) {
      const float* from = rows.data + k * rows.rowStride + j;
      const LongType count = std::max<LongType>(rows.columns - j, 0);
      const Floats values = count >= kLanes ? Floats::load(from) : Floats::load(from, count);
      storeWeights(values, to);
      differences = hn::Or(differences, hn::Xor(bitsOf(values), bitsOf(loadWeights(to))));
    }
  }
  return hn::AllTrue(bits, hn::Eq(differences, hn::Zero(bits)));
}

template <class Stored, int... kRows>
constexpr blas::WeightKernels::OfFormat listKernelsOf(std::integer_sequence<int, kRows...>) {
  return {{&streamTile<Stored, kRows + 1>...},
          &multiplyWeightRow<Stored>,
          &widenPanel<Stored>,
          &narrowPanel<Stored>};
}

template <int... kRows>
constexpr blas::WeightKernels listWeightKernels(std::integer_sequence<int, kRows...> rows) {
  return {.panelColumns = kPanelColumns,
          .panelsInARow = kPanelsInARow,
          .formats = {listKernelsOf<float>(rows), listKernelsOf<bfloat16>(rows),
                      listKernelsOf<float16>(rows)},
          .strips = {&multiplyStrip<kRows + 1>...}};
}

constexpr blas::WeightKernels kWeightKernels =
    listWeightKernels(std::make_integer_sequence<int, blas::kTileRows>());

NDOPS_END_TARGET_CODE

#if HWY_ONCE

const sd::blas::WeightKernels& sd::blas::weightKernels() {
  return *NDOPS_FOR_TARGET(kWeightKernels);
}

#endif
