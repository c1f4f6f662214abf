// The loops before and after a product of bytes.
#pragma once

#include <cstdint>

#include "kernels/levels/levels.h"

namespace sd::blas {

/// Evenly spaced runs of one length.
struct ByteRuns {
  /// So many elements may be written past each run.
  static constexpr LongType kSlack = 32;

  const std::uint8_t* from;
  LongType fromStride;
  LongType toStride;
  LongType count;
  LongType length;

  /// Nothing from here on is read.
  const std::uint8_t* end;

  int flip;
  int zeroPoint;
};

/// Each byte xor `flip`, and in 16 bits also less `zeroPoint`.
void copyRuns(const ByteRuns& runs, std::uint8_t* to);
void copyRuns(const ByteRuns& runs, std::int16_t* to);

/// The sum of max((byte xor flip) - level, 0).
LongType sumOfExcess(const void* bytes, LongType count, int flip, int level);

/// sums[i][j] -= factors[i] * terms[j], or `factor` times that term if there are no `factors`. It
/// wraps round, and works in whole vectors.
void subtractProducts(const kernels::SumRows& sums, const std::int32_t* factors,
                      std::int32_t factor, const std::int32_t* terms);

}  // namespace sd::blas
