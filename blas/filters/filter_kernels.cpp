#include "blas/filters/filter_kernels.h"

#define NDOPS_KERNEL_FILE "blas/filters/filter_kernels.cpp"
#include "simd/each_target.h"

#include "blas/filters/ragged_vectors-inl.h"
#include "blas/gemm/tile_store-inl.h"

NDOPS_BEGIN_TARGET_CODE

using blas::kTileRows;
using blas::filters::DepthwiseTile;
using blas::filters::kDepthwisePixels;
using blas::filters::PatchRun;
using blas::filters::PatchTile;

template <int kRows, int kVectors>
void multiplyPatches(const PatchTile& tile) {
  constexpr int kRowsAhead = 8;

  Floats sums[kRows][kVectors];
  HWY_UNROLL(4)
  for (int j = 0; j < kVectors; ++j) {
    const Floats bias = loadUpTo(tile.bias + j * kLanes, tile.columns - j * kLanes);
    HWY_UNROLL(8)
    for (int i = 0; i < kRows; ++i) {
      sums[i][j] = bias;
      if (j * kLanes % 16 == 0) __builtin_prefetch(tile.targets[i] + tile.targetShift + j * kLanes);
    }
  }

  const std::byte* ahead = tile.ahead;
  const LongType end = tile.sourceShift + tile.runLength;
  for (const PatchRun& run : tile.runs) {
    const float* b = tile.panel + run.offset;
    for (LongType k = tile.sourceShift; k < end; ++k, b += tile.width, ahead += tile.aheadStep) {
      __builtin_prefetch(ahead, 0, 2);

      Floats row[kVectors];
      HWY_UNROLL(4)
      for (int j = 0; j < kVectors; ++j) {
        row[j] = Floats::load(b + j * kLanes);
        if (HWY_TARGET == HWY_AVX3) __builtin_prefetch(b + (kRowsAhead * kVectors + j) * kLanes);
      }

      HWY_UNROLL(8)
      for (int i = 0; i < kRows; ++i) {
        const Floats factor = run.sources[i][k];
        HWY_UNROLL(4)
        for (int j = 0; j < kVectors; ++j) sums[i][j] = fma(factor, row[j], sums[i][j]);
      }
    }
  }

  constexpr int kLast = (kVectors - 1) * kLanes;
  const LongType shift = tile.targetShift;
  const LongType lastLanes = tile.columns - kLast;
  Floats ragged[kRows];
  HWY_UNROLL(8)
  for (int i = 0; i < kRows; ++i) {
    float* target = tile.targets[i] + shift;
    HWY_UNROLL(4)
    for (int j = 0; j < kVectors; ++j) {
      if (j == kVectors - 1 && lastLanes < kLanes) {
        ragged[i] = sums[i][j];
      } else {
        sums[i][j].store(target + j * kLanes);
      }
    }
  }
  if (lastLanes < kLanes) storeParts(ragged, kRows, tile.targets, shift + kLast, lastLanes);
}

inline void dotPatches(const PatchTile& tile) {
  Floats sums[kTileRows];
  HWY_UNROLL(8)
  for (Floats& sum : sums) sum = 0;

  for (const PatchRun& run : tile.runs) {
    const auto add = [&](LongType k, auto... lanes) HWY_ATTR {
      const Floats weights = Floats::load(tile.panel + run.offset + k, lanes...);
      HWY_UNROLL(8)
      for (int i = 0; i < kTileRows; ++i) {
        const float* source = run.sources[i] + tile.sourceShift;
        sums[i] = fma(Floats::load(source + k, lanes...), weights, sums[i]);
      }
    };

    LongType k = 0;
    for (; k + kLanes <= tile.runLength; k += kLanes) add(k);
    if (k < tile.runLength) add(k, tile.runLength - k);
  }

  HWY_UNROLL(8)
  for (int i = 0; i < kTileRows; ++i) {
    tile.targets[i][tile.targetShift] = sumOfLanes(sums[i]) + *tile.bias;
  }
}

/// Each input is loaded once for all the taps of a row that meet it.
template <int kTaps, int kStride>
void filterDepthwise(const DepthwiseTile& given) {
  constexpr int kInputs = (kDepthwisePixels - 1) * kStride + kTaps;

  // A copy, since the compiler must assume that a store changes the tile.
  const DepthwiseTile tile = given;
  for (LongType next = tile.firstChannel; next < tile.endChannel; next += kLanes) {
    // A last vector that would be short overlaps the one before.
    const LongType channel = HWY_MIN(next, tile.endChannel - kLanes);

    Floats sums[kDepthwisePixels];
    HWY_UNROLL(8)
    for (Floats& sum : sums) sum = Floats::load(tile.bias + channel);

    const float* const* sources = tile.sources;
    for (const float* row : tile.weights) {
      Floats weights[kTaps];
      HWY_UNROLL(8)
      for (int t = 0; t < kTaps; ++t) weights[t] = Floats::load(row + t * tile.tapStride + channel);

      HWY_UNROLL(32)
      for (int input = 0; input < kInputs; ++input) {
        const Floats x = Floats::load(sources[input] + channel);
        HWY_UNROLL(8)
        for (int i = 0; i < kDepthwisePixels; ++i) {
          const int tap = input - i * kStride;
          if (tap >= 0 && tap < kTaps) sums[i] = fma(x, weights[tap], sums[i]);
        }
      }
      sources += kInputs;
    }

    HWY_UNROLL(8)
    for (int i = 0; i < kDepthwisePixels; ++i) {
      if (i < tile.pixels) sums[i].store(tile.target + i * tile.targetStride + channel);
    }
  }
}

template <int kTaps, int kStride>
constexpr blas::filters::DepthwiseKernel kDepthwise = {kTaps, kStride,
                                                       &filterDepthwise<kTaps, kStride>};

template <int... kIndex>
constexpr blas::filters::FilterKernels listFilterKernels(std::integer_sequence<int, kIndex...>) {
  blas::filters::FilterKernels table = {
      .lanes = kLanes,
      .panelColumns = kTileVectors * kLanes,
      .tiles = {},
      .dots = &dotPatches,
      .depthwise = {kDepthwise<1, 1>, kDepthwise<3, 1>, kDepthwise<3, 2>, kDepthwise<5, 1>,
                    kDepthwise<5, 2>, kDepthwise<7, 1>, kDepthwise<7, 2>}};
  ((table.tiles[kIndex / kTileVectors][kIndex % kTileVectors] =
        &multiplyPatches<kIndex / kTileVectors + 1, kIndex % kTileVectors + 1>),
   ...);
  return table;
}

constexpr blas::filters::FilterKernels kFilterKernels =
    listFilterKernels(std::make_integer_sequence<int, kTileRows * kTileVectors>());

NDOPS_END_TARGET_CODE

#if HWY_ONCE

const sd::blas::filters::FilterKernels& sd::blas::filters::filterKernels() {
  return *NDOPS_FOR_TARGET(kFilterKernels);
}

#endif
