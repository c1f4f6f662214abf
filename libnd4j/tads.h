#pragma once

#include "ndops/ndarray.h"

namespace sd::libnd4j {

/// An array at a bare address, for immediate use. Throws, naming `what`, if that is null or
/// misaligned.
NDArray arrayOver(void* data, const LongType* shapeInfo, const char* what);

/// The same for `length` dense elements.
NDArray vectorOver(void* data, DataType type, LongType length, const char* what);

/// A list of axes, for an array of `rank`. None, or the one axis 2^31 - 1, means all.
AxisSet axesIn(const int* axes, int count, int rank);

/// The sub-arrays ("tensors along dimensions") that a caller describes by their shape and offsets.
class Tads {
 public:
  /// There are as many as cover `array`, and each is checked to lie inside it.
  Tads(const NDArray& array, const LongType* shapeInfo, const LongType* offsets);

  LongType count() const { return count_; }
  const Shape& shape() const { return shape_; }

  /// Throws unless sub-array `index` exists.
  void check(LongType index) const;

  /// For an index that has been checked.
  NDArray operator[](LongType index) const { return {addressOf(index), shape_}; }
  std::byte* addressOf(LongType index) const;

 private:
  const NDArray& array_;
  Shape shape_;
  const LongType* offsets_;
  LongType count_;
};

}  // namespace sd::libnd4j
