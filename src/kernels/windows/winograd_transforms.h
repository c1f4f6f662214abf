// The linear maps of Winograd's F(2x2, 3x3) and F(2x2, 5x5), on the calling thread. A tile of 2x2
// outputs is
//
//   Aᵀ [(G w Gᵀ) ⊙ (Bᵀ x B)] A
//
// for its inputs x. A 3x3 kernel then takes 16 products, one at each "point", in place of 36. Five
// taps are split into three and two, which takes 49 products in place of 100. The matrices hold
// only 0, ±1 and ±1/2, so the rounding is close to that of plain sums, and whole numbers stay
// exact.
#pragma once

#include <cstddef>

#include "ndops/data_type.h"

namespace sd::kernels {

constexpr int winogradPointsAlong(LongType kernel) {
  return kernel == 3 ? 4 : 7;
}

/// The transforms work on whole vectors, so no count of channels may be smaller.
inline constexpr LongType kFewestWinogradChannels = 16;

/// Dense rows of tiles. Each point has a matrix of [tiles, channels]; the image is channels last.
struct WinogradTiles {
  LongType rows;
  LongType columns;
  LongType channels;
  std::byte* image;
  std::byte* points;

  /// From one point's matrix to the next, in elements.
  LongType pointStride;
};

struct WinogradTransforms {
  /// From [taps, count] to `count` values at each point.
  void (*weights)(std::byte* taps, LongType count, std::byte* points, LongType pointStride);

  /// From the image that the tiles read to the points.
  void (*inputs)(const WinogradTiles& tiles);

  /// From the points to an image of 2 rows by 2 columns pixels, adding the bias. Returns whether
  /// all results are finite.
  bool (*outputs)(const WinogradTiles& tiles, std::byte* bias);

  /// The adjoints of `outputs` and `weights`, which lead to the gradient of the weights. The second
  /// returns whether all results are finite.
  void (*outputGradients)(const WinogradTiles& tiles);
  bool (*weightGradients)(std::byte* taps, LongType count, std::byte* points, LongType pointStride);
};

/// For float32 and float64, and a kernel of 3 or 5.
const WinogradTransforms& winogradTransforms(DataType type, LongType kernel);

}  // namespace sd::kernels
