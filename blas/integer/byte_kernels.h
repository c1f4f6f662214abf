// The inner loops of exact products of bytes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "blas/integer/strips.h"

namespace sd::blas {

/// A step is four inputs: a word of each row of a, and of each column of a panel.
inline constexpr int kStepInputs = 4;

/// sums = a b, for unsigned bytes a and a panel b of signed ones.
struct ByteTile {
  const std::uint8_t* a;
  LongType aStride;
  const std::byte* b;

  /// An even number.
  LongType steps;

  /// More steps of b, and the step of a that goes with each.
  const std::byte* extras;
  const std::int32_t* extraSteps;
  LongType extraCount;

  /// All columns of the panel are written.
  std::int32_t* sums;
  LongType sumsStride;

  Lookahead ahead;
};

struct ByteKernels {
  int panelColumns;
  int tileRows;

  /// By the number of rows less one.
  void (*tiles[kMostStripRows])(const ByteTile&);

  /// Without VNNI, the products of two steps are summed in 16 bits. This moves the weights that
  /// could overflow such a sum to extra steps, and returns the number of those. If `extras` is
  /// null, it only counts. It is null itself where no sum can overflow.
  LongType (*splitPanel)(std::byte* panel, LongType steps, std::byte* extras,
                         std::int32_t* extraSteps);

  /// sums -= factor * terms.
  void (*subtract)(std::int32_t* sums, std::int32_t factor, const std::int32_t* terms,
                   LongType count);

  /// The same, and then each sum makes way for the float sum * (scale * scales) + bias.
  void (*subtractAndScale)(std::int32_t* sums, std::int32_t factor, const std::int32_t* terms,
                           float scale, const float* scales, const float* bias, LongType count);
};

const ByteKernels& byteKernels();

}  // namespace sd::blas
