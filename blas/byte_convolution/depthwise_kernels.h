#pragma once

#include <cstdint>
#include <span>

#include "ndops/data_type.h"

namespace sd::blas {

/// Neighbouring outputs of a depthwise convolution that have the same taps inside the image.
struct DepthwiseRun {
  /// Fewer channels than this may be read and written as if there were so many.
  static constexpr LongType kMostLanes = 16;

  /// Where it is in the weights, and in x for the first output.
  struct Tap {
    LongType input;
    LongType weight;
  };

  const std::uint8_t* x;
  bool isSigned;
  int zeroPoint;
  LongType xStride;

  /// An int16 in the lower half of each, and 0 in the upper.
  const std::int32_t* weights;
  std::span<const Tap> taps;
  LongType pixels;
  LongType channels;
  std::int32_t* sums;
  LongType sumStride;
};

void convolveDepthwise(const DepthwiseRun& run);

}  // namespace sd::blas
