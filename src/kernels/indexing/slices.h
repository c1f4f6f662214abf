// What gathering and scattering share: checked indices, and the slices that they name.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "ndops/memory_pool.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

/// The neighbouring axes that an index runs over, in row-major order.
struct IndexedAxes {
  int first = 0;
  int count = 1;
};

/// Indices that are known to be in range.
using Indices = std::span<const LongType>;

/// The elements of `indices` in row-major order. Throws unless all are within `axis` of `dims`.
/// Dense int64 ones are not copied, so the array must not change while they are in use.
class BorrowedIndices {
 public:
  BorrowedIndices(const NDArray& indices, DimSpan dims, int axis);

  operator Indices() const {
    return {dense_.data<LongType>(), static_cast<std::size_t>(dense_.lengthOf())};
  }

 private:
  NDArray dense_;
};

/// The same as a copy.
PoolVector<LongType> checkedIndices(const NDArray& indices, DimSpan dims, int axis);

/// One index for each row of `coordinates`, which is [..., K], over the first K axes of `dims`.
/// Throws unless every coordinate is within its axis.
PoolVector<LongType> checkedCoordinates(const NDArray& coordinates, DimSpan dims);

/// `dims` with `replacement` in the place of the indexed axes.
Dims withIndexedAxes(DimSpan dims, IndexedAxes axes, DimSpan replacement);

/// An array as [groups, slices, length]: the axes before, among and after the indexed ones.
struct SliceGrid {
  /// Nothing if the array is not evenly strided in that form. It must not be empty.
  static std::optional<SliceGrid> of(const NDArray& array, IndexedAxes axes);

  std::byte* data;
  LongType groups;
  LongType slices;
  LongType length;

  // In bytes.
  LongType groupStride;
  LongType sliceStride;
  LongType elementStride;
};

/// A view of the elements at one index, without the indexed axes.
NDArray sliceAt(const NDArray& array, IndexedAxes axes, LongType index);

/// Whether visiting `count` slices one by one, as views, is cheaper than copying the whole array.
bool areFewSlices(const NDArray& array, IndexedAxes axes, LongType count);

}  // namespace sd::kernels
