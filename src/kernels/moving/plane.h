// Two-dimensional pieces of raw memory, and moving them.
#pragma once

#include <cstddef>

#include "ndops/data_type.h"
#include "ndops/iterator.h"

namespace sd::kernels {

struct Extent {
  bool operator==(const Extent&) const = default;

  LongType rows;
  LongType columns;
};

/// Strides are in bytes.
struct Plane {
  Plane from(LongType row, LongType column) const {
    return {data + row * rowStride + column * columnStride, type, rowStride, columnStride};
  }

  Plane transposed() const { return {data, type, columnStride, rowStride}; }

  std::byte* data;
  DataType type;
  LongType rowStride;
  LongType columnStride;
};

inline Plane densePlane(std::byte* data, DataType type, Extent extent) {
  return {data, type, extent.columns * elementSize(type), elementSize(type)};
}

inline Plane planeOf(const Block& block, int operand, DataType type) {
  return {block.data[operand], type, block.rowStrides[operand], block.columnStrides[operand]};
}

/// Copies between planes of one element size that do not overlap, on the calling thread.
void copyPlane(const Plane& source, const Plane& target, Extent extent);

}  // namespace sd::kernels
