#pragma once

#include <cstddef>

#include "kernels/moving/convert.h"
#include "ndops/loop_nest.h"

namespace sd::kernels {

/// Scratch tiles in which a thread brings strided or foreign-typed operands into the dense form
/// that inner loops want. Operands that already have that form are used where they are.
class Staging {
 public:
  /// Tiles of `capacity` elements. The memory is taken at first need.
  Staging(int tiles, LongType capacity) : tiles_(tiles), tileBytes_(capacity * sizeof(double)) {}
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  /// `source` as dense row-major memory of `type`.
  const std::byte* dense(int index, const Plane& source, Extent extent, DataType type) {
    return isDense(source, extent, type) ? source.data : stage(index, source, extent, type);
  }

  /// The same for a formula's input: one that is constant stays a single element, and bit `index`
  /// of `repeated` is set.
  const std::byte* input(int index, const Plane& source, Extent extent, DataType type,
                         unsigned& repeated);

  std::byte* tile(int index);

  static bool isDense(const Plane& plane, Extent extent, DataType type) {
    const LongType width = elementSize(type);
    return plane.type == type && (plane.columnStride == width || extent.columns == 1) &&
           (extent.rows == 1 || plane.rowStride == extent.columns * width);
  }

 private:
  const std::byte* stage(int index, const Plane& source, Extent extent, DataType type);

  /// What a tile holds, so that a broadcast operand is staged only once.
  struct Contents {
    const std::byte* source;
    Extent extent;
  };

  int tiles_;
  LongType tileBytes_;
  std::byte* memory_ = nullptr;
  Contents contents_[kMaxOperands] = {};
};

}  // namespace sd::kernels
