#include "ops/indexing/places.h"

#include <utility>

#include "kernels/moving/dense.h"
#include "ndops/parallel.h"

namespace sd::ops::indexing {
namespace {

LongType fromTheStart(LongType index, DimSpan dims, int axis) {
  require(index >= -dims[axis] && index < dims[axis],
          "index {} is out of range for axis {} of shape {}", index, axis, dims);
  return index < 0 ? index + dims[axis] : index;
}

}  // namespace

Places slicesAlong(DimSpan dims, const NDArray& indices, int axis) {
  Places places = {{axis}, kernels::readIntegers(indices)};
  for (LongType& index : places.indices) index = fromTheStart(index, dims, axis);
  return places;
}

Places elementsAlong(DimSpan dims, const NDArray& indices, int axis) {
  Places places = {{0, dims.size()}, kernels::readIntegers(indices)};
  if (indices.isEmpty()) return places;

  // The offsets of this shape are the positions of the elements whose index is 0.
  Dims strides = Shape(UINT8, dims).strides();
  const LongType step = std::exchange(strides[axis], 0);
  const Shape origins(UINT8, indices.dims(), strides, 'c');

  const LongType length = indices.sizeAt(-1);
  parallel_for(indices.lengthOf() / length, grainFor(length), [&](LongType begin, LongType end) {
    for (LongType row = begin; row < end; ++row) {
      const LongType origin = origins.offsetOf(row * length);
      LongType* own = places.indices.data() + row * length;
      for (LongType k = 0; k < length; ++k) {
        own[k] = origin + k * strides.back() + fromTheStart(own[k], dims, axis) * step;
      }
    }
  });
  return places;
}

int checkedElementAxis(DimSpan dims, const NDArray& indices, LongType axis) {
  const int along = normalizeAxis(axis, dims.size());
  bool fits = indices.rankOf() == dims.size();
  for (int k = 0; fits && k < dims.size(); ++k) fits = k == along || indices.dims()[k] <= dims[k];
  require(fits, "indices must have the rank of shape {}, and be no larger off axis {}, got {}",
          dims, along, indices.dims());
  return along;
}

Places slicesAtRows(DimSpan dims, const NDArray& rows, LongType batchAxes) {
  const auto first = static_cast<int>(batchAxes);
  const auto depth = static_cast<int>(rows.sizeAt(-1));
  const DimSpan leading = rows.dims().first(rows.rankOf() - 1);
  const LongType rowsOfBatch = productOf(leading.from(first));
  const NDArray dense = kernels::contiguous(rows, INT64);

  Places places = {{0, first + depth}, PoolVector<LongType>(productOf(leading))};
  parallel_for(std::ssize(places.indices), grainFor(depth), [&](LongType begin, LongType end) {
    const LongType* coordinate = dense.data<LongType>() + begin * depth;
    for (LongType row = begin; row < end; ++row) {
      LongType index = row / rowsOfBatch;
      for (int axis = first; axis < first + depth; ++axis) {
        index = index * dims[axis] + fromTheStart(*coordinate++, dims, axis);
      }
      places.indices[row] = index;
    }
  });
  return places;
}

Dims dimsAtRows(DimSpan dims, const NDArray& rows, LongType batchAxes) {
  require(!dims.empty() && rows.rankOf() > 0, "neither x nor indices can be a scalar");
  require(batchAxes >= 0 && batchAxes < rows.rankOf(), "batch_axes must be in [0, {}], got {}",
          rows.rankOf() - 1, batchAxes);

  const auto first = static_cast<int>(batchAxes);
  require(rows.dims().first(first) == dims.first(first),
          "indices of shape {} must share their first {} axes with shape {}", rows.dims(), first,
          dims);
  require(rows.sizeAt(-1) <= dims.size() - first,
          "indices of shape {} have more coordinates than shape {} has axes", rows.dims(),
          dims.from(first));
  return kernels::withIndexedAxes(dims, {0, first + static_cast<int>(rows.sizeAt(-1))},
                                  rows.dims().first(rows.rankOf() - 1));
}

}  // namespace sd::ops::indexing
