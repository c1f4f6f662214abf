// The inner loops of index reductions. kernels/reducing/extremes.h drives them over arrays.
#pragma once

#include <cstddef>

#include "kernels/reducing/slice_walk.h"

namespace sd::kernels {

struct FindLoops {
  /// The first of `count` dense values that equals `*wanted`, or -1.
  LongType (*along)(const std::byte* wanted, const std::byte* values, LongType count);

  /// For each column of a tile of SliceWalk whose `wanted` is not its `former`, or whose position
  /// is still -1: sets that position to `firstRow` plus the first row that equals `wanted`, if any.
  void (*across)(const std::byte* wanted, const std::byte* former, const std::byte* values,
                 LongType rowStride, Extent extent, LongType firstRow, LongType* positions);
};

/// For a compute type.
const FindLoops& findLoops(DataType type);

}  // namespace sd::kernels
