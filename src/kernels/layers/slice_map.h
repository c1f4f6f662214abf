// Kernels that make several passes over each slice of an array while it is in the cache, such as
// softmax. This is their driver; kernels/layers/slice_map-inl.h has what they are written with.
#pragma once

#include <cstddef>

#include "kernels/elementwise/map.h"
#include "ndops/dims.h"
#include "simd/target.h"

namespace sd::kernels {

/// Some slices of each operand, the inputs first, in the compute type.
struct SliceTile {
  LongType slices;
  LongType length;

  /// If so, each slice is dense and `strides` lead to the next slice. If not, neighbouring slices
  /// lie side by side, in whole vectors, and they lead from one element of a slice to the next.
  bool isAlong;

  int operands;
  std::byte* data[kMaxOperands];
  LongType strides[kMaxOperands];
  const double* constants;
};

using SliceLoop = void (*)(const SliceTile&);

struct SliceKernel {
  /// The time for an element, in additions.
  int cost;
  simd::PerTarget<SliceLoop> forFloat;
  simd::PerTarget<SliceLoop> forDouble;
};

/// Runs `kernel` on each slice over `axes`, in the compute type of input 0. The other arrays have
/// its dimensions, or hold one value for each slice and have size 1 on `axes`. Any strides and
/// dtypes will do. Slices without elements give zeros.
void mapSlices(const SliceKernel& kernel, AxisSet axes, Operands inputs, Operands outputs,
               Constants constants = {});

}  // namespace sd::kernels
