// What reduce, SliceWalk and mapSlices share. A slice is the sub-array that some axes span. An
// inner loop runs either along one slice, or across neighbouring slices with a vector lane for
// each.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "ndops/iterator.h"

namespace sd::kernels {

/// Fewer elements than this make a poor inner loop.
inline constexpr LongType kShortRun = 16;

enum class LoopOrder { RowMajor, Memory };

/// The loop over one axis of operand 0, to which the others are broadcast.
inline LoopNest::Axis loopOver(Operands operands, int axis) {
  const DimSpan dims = operands[0].dims();
  LoopNest::Axis loop = {dims[axis], {}};
  for (int k = 0; k < operands.size(); ++k) {
    loop.strides[k] = broadcastStride(operands[k], dims, axis);
  }
  return loop;
}

/// The same for several axes, in as few loops as their strides allow.
inline LoopNest loopsOver(Operands operands, AxisSet axes, LoopOrder order = LoopOrder::Memory) {
  LoopNest nest(operands.size());
  for (int axis = operands[0].rankOf() - 1; axis >= 0; --axis) {
    if (axes.contains(axis)) nest.addOuterAxis(loopOver(operands, axis));
  }
  if (order == LoopOrder::Memory) nest.sortByStrideOf(0);
  nest.coalesce();
  return nest;
}

/// Chooses between the innermost loop within a slice and that from slice to slice: the one with the
/// smaller stride, or the longer one if either is short.
inline bool prefersAlong(const LoopNest::Axis& within, const LoopNest::Axis& between) {
  if (std::min(within.size, between.size) < kShortRun) return within.size >= between.size;
  return std::abs(within.strides[0]) <= std::abs(between.strides[0]);
}

/// The number of elements in a slice, which is 0 for the shapeless array.
inline LongType sliceLength(const NDArray& x, AxisSet axes) {
  return x.shape().isShapeless() ? 0 : lengthAlong(x.dims(), axes);
}

/// An uninitialised array with x's dimensions, but size 1 on `axes`.
inline NDArray onePerSlice(DataType type, const NDArray& x, AxisSet axes) {
  return NDArray::uninitialized(Shape(type, reducedDims(x.dims(), axes, true)));
}

}  // namespace sd::kernels
