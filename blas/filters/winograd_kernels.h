// The inner loops of Winograd's method F(m, r), which gets m outputs of r taps from m + r - 1
// products. The taps and the inputs are taken as polynomials and evaluated at so many points: 0,
// infinity and pairs ±p. Squares of pixels have 6 by 6 points, and lines have 8. More would lose
// too many digits.
#pragma once

#include "blas/filters/filter_kernels.h"

namespace sd::blas::filters {

inline constexpr int kMostWinogradPoints = 36;

/// One point's [tiles, depth] inputs times its [depth, columns] weights. All are dense.
struct PointProduct {
  const float* inputs;
  const float* weights;
  float* sums;
  LongType tiles;
  LongType depth;
  bool addsToSums;

  /// Weights to fetch meanwhile, `aheadStep` bytes for each step of a strip through the depth.
  const std::byte* ahead;
  LongType aheadStep;
};

/// A vector or a matrix for each point.
struct Points {
  float* data;
  LongType stride;
};

struct WinogradScheme {
  /// The same three along the height are these, or else 1.
  int taps;
  int outputs;
  int points;
  bool isSquare;

  /// Gives one row of points for `count` weights of each of the row-major `taps`.
  void (*transformWeights)(const float* const* taps, LongType count, int row, Points to);

  /// For the channels from `first` on of a tile's row-major pixels. `count` is at least a vector.
  void (*transformInputs)(const float* const* pixels, LongType first, LongType count, Points to);

  /// The other way, adding the bias of those channels. Returns whether all results are finite.
  bool (*transformOutputs)(Points from, const float* bias, float* const* pixels, LongType first,
                           LongType count);
};

struct WinogradKernels {
  WinogradScheme schemes[6];

  /// By the number of vectors across, less one.
  void (*multiply[kMostTileVectors])(const PointProduct&);
};

const WinogradKernels& winogradKernels();

}  // namespace sd::blas::filters
