// The transforms of Winograd's F(4x4, 3x3) in integers. Its fractions are left out of the
// filters' transform, and that of the sums makes up for them. Bytes grow at most 100 times in the
// images and 49 times in the filters, so both fit 16 bits. The products may wrap round: what comes
// out is 576 times a sum modulo 2^32, and since 576 is 64 times an odd number, that tells the sum
// modulo 2^26.
#pragma once

#include <cstdint>

#include "ndops/data_type.h"

namespace sd::blas {

/// Panels are those of pairKernel().
struct IntegerWinograd {
  static constexpr int kOutputs = 4;
  static constexpr int kInputs = 6;
  static constexpr int kPositions = kInputs * kInputs;

  /// Filters are transformed a part of the positions at a time, so that they stay near in cache.
  static constexpr int kParts = 3;
  static constexpr int kPositionsInPart = kPositions / kParts;

  /// Every sum must be smaller in magnitude.
  static constexpr LongType kSumLimit = 1 << 25;

  /// A vector of any target.
  static constexpr LongType kFewestChannels = 32;

  /// From the 36 pixels of a tile, xor `flip` and less `zeroPoint`, to 36 rows `step` apart.
  void (*images)(const std::uint8_t* const* pixels, LongType channels, int flip, int zeroPoint,
                 std::int16_t* to, LongType step);

  /// From `pairs` times the 9 taps of a panel's row, less any `zeroPoints`, to the panels of a
  /// part.
  void (*filters[kParts])(const std::int8_t* from, LongType pairs, const std::int16_t* zeroPoints,
                          std::int16_t* to, LongType step);

  /// From 36 matrices `step` apart, with a row for each of `tiles` neighbours, to 4 lines of pixels
  /// that follow each other. Rows and pixels are a panel wide.
  void (*sums)(const std::int32_t* from, LongType step, LongType tiles, std::int32_t* to);
};

const IntegerWinograd& integerWinograd();

}  // namespace sd::blas
