// The inner loops of index reductions. kernels/reducing/extremes.h drives them over arrays.
#pragma once

#include <cstddef>

#include "kernels/reducing/slice_walk.h"

namespace sd::kernels {

struct FindLoops {
  /// The first of `count` dense values that equals `*wanted`, or -1.
  LongType (*along)(const std::byte* wanted, const std::byte* values, LongType count);

  /// Sets each column's position to `firstRow` plus the first row that equals its `wanted`, if any.
  /// A column whose `wanted` equals its `former` keeps its position, unless that is still -1.
  void (*across)(const std::byte* wanted, const std::byte* former, const std::byte* values,
                 LongType rowStride, Extent extent, LongType firstRow, LongType* positions);
};

/// For a compute type.
const FindLoops& findLoops(DataType type);

}  // namespace sd::kernels
