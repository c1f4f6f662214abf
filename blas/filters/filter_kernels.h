// The inner loops of plain sums with packed filters. They read pixels through pointers, and padding
// is a pointer to zeros, so no image is copied.
#pragma once

#include <algorithm>
#include <span>

#include "blas/gemm/micro_kernels.h"

namespace sd::blas::filters {

/// Strips of few rows cannot keep the multipliers busy, so the last two are evened out.
constexpr LongType stripHeight(LongType rowsToGo) {
  return rowsToGo <= kTileRows ? rowsToGo : std::min<LongType>(kTileRows, rowsToGo - rowsToGo / 2);
}

/// Inputs that lie side by side for each pixel of a strip: a tap's, or those of a row of taps.
struct PatchRun {
  const float* sources[kTileRows];

  /// Of their weights in a panel.
  LongType offset;
};

/// A strip of pixels times a panel.
struct PatchTile {
  std::span<const PatchRun> runs;
  LongType runLength;

  /// Added to every source.
  LongType sourceShift;

  const float* panel;
  LongType width;
  LongType columns;
  const float* bias;

  float* targets[kTileRows];
  LongType targetShift;

  /// Weights to fetch meanwhile, `aheadStep` bytes for each input.
  const std::byte* ahead;
  LongType aheadStep;
};

/// Their sums, the weights of a row of seven taps and one input fill 15 registers.
inline constexpr int kDepthwisePixels = 7;

/// Up to kDepthwisePixels neighbours in a row, and some of their channels.
struct DepthwiseTile {
  /// For each row of taps, every pixel that it slides over.
  const float* const* sources;

  /// For each row of taps, the weights of the first. The others follow `tapStride` apart.
  std::span<const float* const> weights;
  LongType tapStride;

  const float* bias;
  float* target;
  LongType targetStride;
  LongType pixels;

  /// At least a vector.
  LongType firstChannel;
  LongType endChannel;
};

struct DepthwiseKernel {
  LongType taps;
  LongType stride;
  void (*run)(const DepthwiseTile&);
};

struct FilterKernels {
  int lanes;
  int panelColumns;

  /// By the number of rows and of vectors across, each less one.
  TileKernels<PatchTile> tiles;

  /// For a panel of width 1. It always takes kTileRows pixels.
  void (*dots)(const PatchTile&);

  /// The first is for single taps, into which any filter can be cut.
  DepthwiseKernel depthwise[7];
};

const FilterKernels& filterKernels();

}  // namespace sd::blas::filters
