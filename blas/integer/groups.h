// Weights of 4 or 8 bits with scales by groups of inputs, and rows that are quantised to match.
//
// Word j of a group holds its inputs j, j + 8, j + 16 and j + 24, so that four vectors become words
// without a shuffle. The low 16 bits of a sum of words then gather the first half of the group, and
// the high 16 bits the second. With 4 bits, word j + 4 lies in the high nibbles of word j.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ndops/dims.h"

namespace sd::blas {

inline constexpr int kGroupInputs = 32;
inline constexpr int kGroupWords = 8;

/// What keeps the sums of AVX2 within their 16 bits. The limits hold on every target, so that all
/// have the same levels.
enum class SumLimit {
  /// Levels of 4 bits cannot overflow a group's sum.
  None,

  /// Two inputs of one 16-bit product add up to at most 128, as they must for any levels of 8 bits.
  Pairs,

  /// Also, each half of a group has a length of at most 181, in the weights as in the row. So its
  /// dot product fits, and may wrap on the way. That costs a third of a bit.
  Halves,
};

struct InputGroup {
  std::int8_t levels[kGroupInputs];
  float scale;

  /// What a sum starts from, to make up for the middle of the weights' levels.
  std::int32_t start;

  /// The sum of the values that the levels stand for.
  float total;
};

/// The groups of a panel follow each other. Each has its words for all columns, then its scales,
/// and then perhaps as many offsets. A level stands for (level - middle + offset) * scale.
struct GroupLayout {
  int middle() const { return 1 << (bits - 1); }
  LongType levelBytes() const { return width * kGroupInputs * bits / 8; }
  LongType scaleRowBytes() const { return width * (areScalesNarrow ? 2 : 4); }
  LongType scaleBytes() const { return scaleRowBytes() * (kGroupInputs >> scaleShift); }
  LongType bytes() const { return levelBytes() + scaleBytes() * (hasOffsets ? 2 : 1); }

  LongType width;
  int bits;

  /// 2 to this power is the number of inputs that share a scale, and at most a group.
  int scaleShift;

  /// Whether scales and offsets are bfloat16, and not float32.
  bool areScalesNarrow;
  bool hasOffsets;
};

}  // namespace sd::blas
