#include "ops/indexing/indexed_slices.h"

#include "kernels/indexing/scatter.h"

namespace sd::ops::indexing {

Shape slicesShape(const Shape& x, kernels::IndexedAxes axes, const Shape& indices) {
  if (indices.isShapeless()) return Shape::shapeless(x.dataType());
  return {x.dataType(), kernels::withIndexedAxes(x.dims(), axes, indices.dims()), x.order()};
}

kernels::IndexedAxes coordinateAxes(const NDArray& coordinates, DimSpan dims) {
  require(coordinates.rankOf() > 0, "indices must have a last axis of coordinates, got a scalar");
  require(coordinates.sizeAt(-1) <= dims.size(),
          "indices of shape {} have more coordinates than shape {} has axes", coordinates.dims(),
          dims);
  return {0, static_cast<int>(coordinates.sizeAt(-1))};
}

Dims dimsAtCoordinates(const NDArray& coordinates, DimSpan dims) {
  const kernels::IndexedAxes axes = coordinateAxes(coordinates, dims);
  return kernels::withIndexedAxes(dims, axes, coordinates.dims().first(coordinates.rankOf() - 1));
}

void requireGradientShape(std::string_view name, const NDArray& array, const Shape& shape) {
  if (array.isEmpty() && shape.isEmpty()) return;

  require(!shape.isShapeless(), "{} must be empty, got shape {}", name, array.dims());
  requireDims(name, array, shape.dims());
}

void sumAtIndices(const NDArray& updates, kernels::IndexedAxes axes, kernels::Indices indices,
                  const NDArray& y) {
  y.nullify();
  kernels::scatterInto({kernels::Combine::Add, axes, indices, updates}, y);
}

void allowIndexed(OpDescriptor* op, TypeSet types, int indexInput) {
  op->setAllowedInputTypes(types)->setAllowedInputTypes(indexInput, {ALL_INTS})->setSameMode(true);
}

void describeIndexCheck(OpDescription& op) {
  op.boolArg("check_indices", false).about("has no effect: indices are always checked");
}

void describeScatterFlags(OpDescription& op, bool locks) {
  op.boolArg("lock", locks).about("has no effect: updates are always applied in order");
  describeIndexCheck(op);
}

}  // namespace sd::ops::indexing
