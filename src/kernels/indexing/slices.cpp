#include "kernels/indexing/slices.h"

#include <algorithm>
#include <cmath>

#include "kernels/moving/dense.h"
#include "ndops/parallel.h"
#include "ndops/views.h"

namespace sd::kernels {
namespace {

/// Making a view and copying it takes as long as copying this many elements of a large array.
constexpr LongType kCostOfAView = 512;

[[gnu::always_inline]] inline void requireIndex(LongType index, DimSpan dims, int axis) {
  require(index >= 0 && index < dims[axis], "index {} is out of range for axis {} of shape {}",
          index, axis, dims);
}

/// NaN would otherwise be read as 0.
void requireNoNan(const NDArray& indices) {
  const NDArray values = contiguous(indices, DOUBLE);
  require(std::none_of(values.data<double>(), values.data<double>() + values.lengthOf(),
                       [](double value) { return std::isnan(value); }),
          "an index cannot be NaN");
}

LongType sliceCount(const NDArray& array, IndexedAxes axes) {
  return productOf(array.dims().from(axes.first).first(axes.count));
}

}  // namespace

BorrowedIndices::BorrowedIndices(const NDArray& indices, DimSpan dims, int axis)
    : dense_(contiguous(indices, INT64)) {
  if (isFloat(indices.dataType())) requireNoNan(indices);
  const Indices values = *this;

  // An index out of range sets the sign bit. Without a branch, the loop is vectorised.
  const LongType last = dims[axis] - 1;
  LongType signs = 0;
  for (const LongType index : values) signs |= index | (last - index);

  if (signs < 0) {
    for (const LongType index : values) requireIndex(index, dims, axis);
  }
}

PoolVector<LongType> checkedIndices(const NDArray& indices, DimSpan dims, int axis) {
  const BorrowedIndices checked(indices, dims, axis);
  const Indices values = checked;
  return {values.begin(), values.end()};
}

PoolVector<LongType> checkedCoordinates(const NDArray& coordinates, DimSpan dims) {
  const NDArray values = contiguous(coordinates, INT64);
  const LongType* rows = values.data<LongType>();
  const LongType depth = values.sizeAt(-1);

  PoolVector<LongType> indices(productOf(values.dims().first(values.rankOf() - 1)));
  parallel_for(std::ssize(indices), grainFor(depth), [&](LongType begin, LongType end) {
    for (LongType k = begin; k < end; ++k) {
      LongType index = 0;
      for (int axis = 0; axis < depth; ++axis) {
        const LongType coordinate = rows[k * depth + axis];
        requireIndex(coordinate, dims, axis);
        index = index * dims[axis] + coordinate;
      }
      indices[k] = index;
    }
  });
  return indices;
}

Dims withIndexedAxes(DimSpan dims, IndexedAxes axes, DimSpan replacement) {
  Dims result = dims.first(axes.first);
  result.append(replacement);
  result.append(dims.from(axes.first + axes.count));
  return result;
}

std::optional<SliceGrid> SliceGrid::of(const NDArray& array, IndexedAxes axes) {
  const LongType groups = productOf(array.dims().first(axes.first));
  const LongType slices = sliceCount(array, axes);
  const LongType length = array.lengthOf() / groups / slices;
  const std::optional<NDArray> view = views::tryReshape(array, {groups, slices, length});
  if (!view) return std::nullopt;

  const LongType width = elementSize(array.dataType());
  const DimSpan strides = view->strides();
  return SliceGrid{.data = array.checkedBytes(),
                   .groups = groups,
                   .slices = slices,
                   .length = length,
                   .groupStride = strides[0] * width,
                   .sliceStride = strides[1] * width,
                   .elementStride = length > 1 ? strides[2] * width : width};
}

NDArray sliceAt(const NDArray& array, IndexedAxes axes, LongType index) {
  LongType offset = 0;
  for (int axis = axes.first + axes.count - 1; axis >= axes.first; --axis) {
    offset += index % array.dims()[axis] * array.strides()[axis];
    index /= array.dims()[axis];
  }
  return array.view(Shape(array.dataType(), withIndexedAxes(array.dims(), axes, {}),
                          withIndexedAxes(array.strides(), axes, {}), 'c'),
                    offset);
}

bool areFewSlices(const NDArray& array, IndexedAxes axes, LongType count) {
  const LongType sliceLength = array.lengthOf() / sliceCount(array, axes);
  return count < array.lengthOf() / (kCostOfAView + 4 * sliceLength);
}

}  // namespace sd::kernels
