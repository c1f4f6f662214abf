#include "blas/integer/group_kernels.h"

#include "simd/dot_products.h"

#define NDOPS_KERNEL_FILE "blas/integer/group_kernels.cpp"
#include "simd/each_target.h"

#include "blas/gemm/tile_store-inl.h"
#include "simd/dot_products-inl.h"

NDOPS_BEGIN_TARGET_CODE

using blas::GroupLayout;
using blas::GroupTile;
using blas::kGroupInputs;
using blas::kGroupWords;
using Floats = Vec<float>;

constexpr int kGroupStep = kTileVectors * sizeof(Words);
constexpr int kNibbleWords = kGroupWords / 2;
constexpr int kLowNibbles = 0x0F0F0F0F;

enum class Summing { InHalves, InWords, ByVnni };

HWY_INLINE Floats loadScales(const std::byte* row, int vector, bool areNarrow) {
  if (!areNarrow) return Floats::load(reinterpret_cast<const float*>(row) + vector * kWords);

  const hn::Rebind<std::uint16_t, Floats::Tag> narrow;
  const hn::Rebind<std::uint32_t, Floats::Tag> wide;
  const auto bits =
      hn::LoadU(narrow, reinterpret_cast<const std::uint16_t*>(row) + vector * kWords);
  return hn::BitCast(Floats::Tag(), hn::ShiftLeft<16>(hn::PromoteTo(wide, bits)));
}

template <Summing kSumming, int kRows>
HWY_INLINE void addWordOfGroup(Words (&sums)[kRows][kTileVectors],
                               blas::StridedRows<const blas::InputGroup> x, int word,
                               const Words (&levels)[kTileVectors]) {
  HWY_UNROLL(8)
  for (int i = 0; i < kRows; ++i) {
    const Words inputs = broadcastWord(x[i]->levels + 4 * word);
    HWY_UNROLL(4)
    for (int j = 0; j < kTileVectors; ++j) {
      if constexpr (kSumming == Summing::InHalves) {
        sums[i][j] = addHalves(sums[i][j], bytePairProducts(levels[j], inputs));
      } else {
        sums[i][j] = addByteProducts<kSumming == Summing::ByVnni>(sums[i][j], levels[j], inputs);
      }
    }
  }
}

template <Summing kSumming, int kBits, int kRows>
HWY_INLINE void sumGroup(Words (&sums)[kRows][kTileVectors],
                         blas::StridedRows<const blas::InputGroup> x, const std::byte* words) {
  HWY_UNROLL(8)
  for (int i = 0; i < kRows; ++i) {
    HWY_UNROLL(4)
    for (int j = 0; j < kTileVectors; ++j) sums[i][j] = broadcastWord(&x[i]->start);
  }

  HWY_UNROLL(8)
  for (int step = 0; step < kGroupWords; ++step) {
    const int stored = kBits == 8 ? step : step / 2;
    const int nibble = kBits == 8 ? 0 : step % 2;

    Words levels[kTileVectors];
    HWY_UNROLL(4)
    for (int j = 0; j < kTileVectors; ++j) {
      levels[j] = loadWords(words + stored * kGroupStep + j * sizeof(Words));
      if (kBits == 4) levels[j] = levels[j] >> (4 * nibble) & kLowNibbles;
    }
    addWordOfGroup<kSumming>(sums, x, stored + nibble * kNibbleWords, levels);
  }
}

template <int kRows>
HWY_INLINE void addOffsets(Floats (&totals)[kRows][kTileVectors], const GroupTile& tile) {
  const GroupLayout layout = tile.layout;
  const std::byte* scales = tile.panel + layout.levelBytes();
  for (LongType group = 0; group < tile.groups; ++group, scales += layout.bytes()) {
    HWY_UNROLL(4)
    for (int j = 0; j < kTileVectors; ++j) {
      const Floats offset = loadScales(scales, j, layout.areScalesNarrow) *
                            loadScales(scales + layout.scaleRowBytes(), j, layout.areScalesNarrow);
      HWY_UNROLL(8)
      for (int i = 0; i < kRows; ++i)
        totals[i][j] = fma(offset, tile.x[i][group].total, totals[i][j]);
    }
  }
}

/// For the last panel of a matrix, whose columns may end anywhere.
HWY_NOINLINE inline void storePartOfTile(const Floats* totals, int rows, const GroupTile& tile) {
  for (int i = 0; i < rows; ++i) {
    float row[kTileVectors * kWords];
    for (int j = 0; j < kTileVectors; ++j) totals[i * kTileVectors + j].store(row + j * kWords);
    for (LongType j = 0; j < tile.columns; ++j) {
      tile.y[i][j] = row[j] + (tile.bias != nullptr ? tile.bias[j] : 0);
    }
  }
}

template <Summing kSumming, int kBits, int kRows>
HWY_FLATTEN void multiplyGroupTile(const GroupTile& tile) {
  const auto y = tile.y;
  Floats totals[kRows][kTileVectors];
  HWY_UNROLL(8)
  for (int i = 0; i < kRows; ++i) {
    HWY_UNROLL(4)
    for (int j = 0; j < kTileVectors; ++j) {
      totals[i][j] = tile.starts[i];
      if (j * kWords % 16 == 0) __builtin_prefetch(y[i] + j * kWords);
    }
  }

  for (int j = 0; j < kTileVectors * kWords && tile.bias != nullptr; j += 16) {
    __builtin_prefetch(tile.bias + j);
  }

  auto x = tile.x;
  auto levels = tile.levels;
  blas::Lookahead ahead = tile.ahead;
  const bool areScalesNarrow = tile.layout.areScalesNarrow;
  const LongType groupBytes = tile.layout.bytes();
  const std::byte* scales = tile.panel + tile.layout.levelBytes();

  for (const auto* end = x.data + tile.groups; x.data != end; ++x.data) {
    ahead.fetch<kRows, kBits * kGroupStep>();
    Words sums[kRows][kTileVectors];
    sumGroup<kSumming, kBits>(sums, x, levels.data);

    HWY_UNROLL(4)
    for (int j = 0; j < kTileVectors; ++j) {
      const Floats scale = loadScales(scales, j, areScalesNarrow);
      HWY_UNROLL(8)
      for (int i = 0; i < kRows; ++i) {
        const Words sum = kSumming == Summing::InHalves ? sumOfHalves(sums[i][j]) : sums[i][j];
        totals[i][j] = fma(toFloats(sum), scale * x[i]->scale, totals[i][j]);
      }
    }
    levels.data += levels.stride;
    scales += groupBytes;
  }

  if (tile.layout.hasOffsets) addOffsets(totals, tile);
  if (tile.columns < kTileVectors * kWords) return storePartOfTile(totals[0], kRows, tile);

  const float* bias = tile.bias;
  HWY_UNROLL(4)
  for (int j = 0; j < kTileVectors; ++j) {
    const Floats addend = bias != nullptr ? Floats::load(bias + j * kWords) : Floats(0);
    HWY_UNROLL(8)
    for (int i = 0; i < kRows; ++i) (totals[i][j] + addend).store(y[i] + j * kWords);
  }
}

inline void spreadPanelNibbles(const GroupLayout& layout, const std::byte* panel, LongType groups,
                               std::byte* levels) {
  constexpr int kStored = kNibbleWords * kGroupStep;
  const LongType groupBytes = layout.bytes();
  for (LongType group = 0; group < groups; ++group, panel += groupBytes, levels += 2 * kStored) {
    HWY_UNROLL(16)
    for (int at = 0; at < kStored; at += sizeof(Words)) {
      const Words nibbles = loadWords(panel + at);
      storeWords(nibbles & kLowNibbles, levels + at);
      storeWords(nibbles >> 4 & kLowNibbles, levels + kStored + at);
    }
  }
}

/// Calls `use(input, vector, weights)` for the first `depth` inputs, in their order.
template <int kBits, class Use>
HWY_INLINE void forEachWeight(const GroupLayout& given, const std::byte* group, LongType depth,
                              Use use) {
  constexpr int kStoredWords = kBits == 8 ? kGroupWords : kNibbleWords;
  constexpr LongType kBytesAhead = 2048;
  const GroupLayout layout = given;
  const int sharing = (1 << layout.scaleShift) - 1;

  Floats scales[kTileVectors] = {};
  Floats zeroPoints[kTileVectors] = {};
  for (LongType first = 0; first < depth; first += kGroupInputs, group += layout.bytes()) {
    const std::byte* row = group + layout.levelBytes();
    const auto count = static_cast<int>(std::min<LongType>(kGroupInputs, depth - first));
    for (int k = 0; k < count; ++k) {
      if ((k & sharing) == 0) {
        HWY_UNROLL(4)
        for (int j = 0; j < kTileVectors; ++j) {
          scales[j] = loadScales(row, j, layout.areScalesNarrow);
          zeroPoints[j] = 1 << (kBits - 1);
          if (layout.hasOffsets) {
            zeroPoints[j] =
                zeroPoints[j] - loadScales(row + layout.scaleBytes(), j, layout.areScalesNarrow);
          }
        }
        row += layout.scaleRowBytes();
      }

      __builtin_prefetch(group + kBytesAhead + k * (kGroupStep * kBits / kGroupInputs));
      const std::byte* words = group + k % kStoredWords * kGroupStep;
      const Words shift = Words{} + k / kStoredWords * kBits;
      HWY_UNROLL(4)
      for (int j = 0; j < kTileVectors; ++j) {
        const Words levels = loadWords(words + j * sizeof(Words)) >> shift & ((1 << kBits) - 1);
        use(first + k, j, (toFloats(levels) - zeroPoints[j]) * scales[j]);
      }
    }
  }
}

template <class Use>
HWY_INLINE void forEachWeight(const GroupLayout& layout, const std::byte* panel, LongType depth,
                              Use use) {
  if (layout.bits == 4) return forEachWeight<4>(layout, panel, depth, use);
  forEachWeight<8>(layout, panel, depth, use);
}

HWY_FLATTEN inline void widenGroups(const GroupLayout& layout, const std::byte* panel,
                                    LongType groups, float* target) {
  forEachWeight(layout, panel, groups * kGroupInputs,
                [target](LongType input, int j, Floats weights)
                    HWY_ATTR { weights.store(target + (input * kTileVectors + j) * kWords); });
}

HWY_FLATTEN inline void multiplyGroupsByFloatRow(const GroupLayout& layout, const std::byte* panel,
                                                 const blas::StridedTile<float>& tile) {
  Floats sums[1][kTileVectors];
  HWY_UNROLL(4)
  for (int j = 0; j < kTileVectors; ++j) sums[0][j] = 0;

  const float* x = tile.a.data;
  forEachWeight(layout, panel, tile.depth, [&](LongType input, int j, Floats weights) HWY_ATTR {
    sums[0][j] = fma(Floats(x[input]), weights, sums[0][j]);
  });
  storeTile(tile, sums);
}

template <bool kVnni, int... kRows, int... kFewRows>
constexpr blas::GroupKernels listGroupKernels(std::integer_sequence<int, kRows...>,
                                              std::integer_sequence<int, kFewRows...>) {
  constexpr Summing kLimited = kVnni ? Summing::ByVnni : Summing::InHalves;
  constexpr Summing kUnlimited = kVnni ? Summing::ByVnni : Summing::InWords;
  return {.panelColumns = kTileVectors * kWords,
          .tileRows = sizeof...(kRows),
          .nibbleRows = sizeof...(kFewRows),
          .sumsInHalves = !kVnni,
          .limitedTiles = {&multiplyGroupTile<kLimited, 8, kRows + 1>...},
          .tiles = {&multiplyGroupTile<kUnlimited, 8, kRows + 1>...},
          .nibbleTiles = {&multiplyGroupTile<kLimited, 4, kFewRows + 1>...},
          .spreadNibbles = &spreadPanelNibbles,
          .widen = &widenGroups,
          .multiplyFloatRow = &multiplyGroupsByFloatRow};
}

// VNNI needs more sums to hide its latency, and no registers for products.
template <bool kVnni>
constexpr blas::GroupKernels kGroupKernelsWith =
    listGroupKernels<kVnni>(std::make_integer_sequence<int, kVnni ? 6 : (kHasVnni ? 4 : 1)>(),
                            std::make_integer_sequence<int, kHasVnni ? 3 : 1>());

constexpr blas::GroupKernels kGroupKernels[] = {kGroupKernelsWith<false>,
                                                kGroupKernelsWith<kHasVnni>};

NDOPS_END_TARGET_CODE

#if HWY_ONCE

const sd::blas::GroupKernels& sd::blas::groupKernels() {
  return (*NDOPS_FOR_TARGET(kGroupKernels))[simd::usesVnni() ? 1 : 0];
}

#endif
