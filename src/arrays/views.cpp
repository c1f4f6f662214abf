#include "ndops/views.h"

#include <utility>

#include "ndops/iterator.h"

namespace sd::views {
namespace {

NDArray restrided(const NDArray& array, DimSpan dims, DimSpan strides, LongType offset = 0) {
  return array.view(Shape(array.dataType(), dims, strides, array.ordering()), offset);
}

void requireAxis(const NDArray& array, int axis) {
  require(axis >= 0 && axis < array.rankOf(), "axis {} is out of range for shape {}", axis,
          array.dims());
}

}  // namespace

NDArray permute(const NDArray& array, DimSpan axes) {
  const int rank = array.rankOf();
  require(axes.size() == rank && AxisSet::of(axes, rank).size() == rank,
          "{} is not a permutation of the axes of shape {}", axes, array.dims());
  if (rank == 0) return array.view();

  Dims dims;
  Dims strides;
  for (const LongType axis : axes) {
    dims.push_back(array.sizeAt(static_cast<int>(axis)));
    strides.push_back(array.strideAt(static_cast<int>(axis)));
  }
  return restrided(array, dims, strides);
}

NDArray transpose(const NDArray& array) {
  Dims axes;
  for (int axis = array.rankOf() - 1; axis >= 0; --axis) axes.push_back(axis);
  return permute(array, axes);
}

NDArray moveToBack(const NDArray& array, AxisSet axes) {
  Dims order;
  for (const bool moved : {false, true}) {
    for (int axis = 0; axis < array.rankOf(); ++axis) {
      if (axes.contains(axis) == moved) order.push_back(axis);
    }
  }
  return permute(array, order);
}

NDArray slice(const NDArray& array, int axis, LongType start, LongType count, LongType step) {
  requireAxis(array, axis);
  Dims dims = array.dims();
  Dims strides = array.strides();

  const auto isInside = [&](LongType index) { return index >= 0 && index < dims[axis]; };
  require(count == 0 || (count > 0 && isInside(start) &&
                         isInside(checkedSum(start, checkedProduct(count - 1, step)))),
          "{} indices from {} in steps of {} do not fit axis {} of shape {}", count, start, step,
          axis, array.dims());

  const LongType offset = count > 0 ? start * strides[axis] : 0;
  dims[axis] = count;
  if (count > 1) strides[axis] *= step;
  return restrided(array, dims, strides, offset);
}

NDArray pick(const NDArray& array, int axis, LongType index) {
  requireAxis(array, axis);
  Dims dims = array.dims();
  Dims strides = array.strides();
  require(index >= 0 && index < dims[axis], "index {} is out of range for axis {} of shape {}",
          index, axis, array.dims());

  dims.erase(axis);
  strides.erase(axis);
  return restrided(array, dims, strides, index * array.strides()[axis]);
}

NDArray insertAxis(const NDArray& array, int position) {
  require(position >= 0 && position <= array.rankOf(), "shape {} cannot get a new axis at {}",
          array.dims(), position);
  require(!array.shape().isShapeless(), "the rank-0 empty array cannot get a new axis");

  Dims dims = array.dims();
  Dims strides = array.strides();
  dims.insert(position, 1);
  strides.insert(position, 1);
  return restrided(array, dims, strides);
}

NDArray broadcast(const NDArray& array, DimSpan dims) {
  requireBroadcastsTo(array, dims);

  Dims strides;
  for (int axis = 0; axis < dims.size(); ++axis) {
    const int own = axis + array.rankOf() - dims.size();
    strides.push_back(own >= 0 && array.dims()[own] != 1 ? array.strides()[own] : 0);
  }
  return restrided(array, dims, strides);
}

std::optional<NDArray> tryReshape(const NDArray& array, DimSpan dims) {
  if (array.dims() == dims) return array.view();

  const Shape dense(array.dataType(), dims);
  require(dense.length() == array.lengthOf(), "shape {} has {} elements and cannot become {}",
          array.dims(), array.lengthOf(), dims);
  if (array.shape().isContiguous()) return array.view(dense);

  // From the last axis on, each new axis takes its share of an evenly spaced group of old ones.
  Dims strides = dense.strides();
  int old = array.rankOf();
  LongType groupLength = 1;
  LongType stride = 1;
  for (int axis = dims.size() - 1; axis >= 0; --axis) {
    while (groupLength % dims[axis] != 0) {
      --old;
      if (array.dims()[old] == 1) continue;

      if (groupLength == 1) stride = array.strides()[old];
      if (array.strides()[old] != stride * groupLength) return std::nullopt;
      groupLength *= array.dims()[old];
    }
    strides[axis] = stride;
    stride *= dims[axis];
    groupLength /= dims[axis];
  }
  return restrided(array, dims, strides);
}

NDArray reshape(const NDArray& array, DimSpan dims) {
  if (auto view = tryReshape(array, dims)) return std::move(*view);
  return array.dup('c').view(Shape(array.dataType(), dims));
}

NDArray pairWith(const NDArray& array, const NDArray& partner) {
  if (array.isSameShape(partner)) return array.view();

  require(array.lengthOf() == partner.lengthOf() || array.lengthOf() == 1,
          "an array of shape {} cannot be paired with one of shape {}: it needs {} elements or 1",
          array.dims(), partner.dims(), partner.lengthOf());
  if (partner.isEmpty()) return array.view(partner.shape().dense(array.dataType()));
  if (array.lengthOf() == 1) return broadcast(reshape(array, {}), partner.dims());
  return reshape(array, partner.dims());
}

}  // namespace sd::views
