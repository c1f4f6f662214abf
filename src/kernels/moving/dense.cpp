#include "kernels/moving/dense.h"

#include "kernels/moving/copy.h"
#include "ndops/views.h"

namespace sd::kernels {
namespace {

/// `array` itself if it is row-major and of `type`; otherwise new memory that is.
NDArray denseStandIn(const NDArray& array, DataType type) {
  if (array.isEmpty()) return array.view(array.shape().dense(type));

  const Shape shape(type, array.dims());
  const bool fits = array.dataType() == type && array.shape().isContiguous();
  return fits ? array.view(shape) : NDArray::uninitialized(shape);
}

NDArray reshapedStandIn(const NDArray& array, DimSpan dims) {
  require(array.lengthOf() == productOf(dims), "a reduction to shape {} cannot fill shape {}", dims,
          array.dims());
  if (std::optional<NDArray> view = views::tryReshape(array, dims)) return std::move(*view);
  return NDArray::uninitialized(Shape(array.dataType(), dims));
}

void readInto(const NDArray& array, LongType* values) {
  if (!array.isEmpty()) copy(array, NDArray(values, Shape(INT64, array.dims())));
}

}  // namespace

NDArray contiguous(const NDArray& array, DataType type) {
  NDArray dense = denseStandIn(array, type);
  if (dense.checkedBytes() != array.bytes()) copy(array, dense);
  return dense;
}

DenseOutput::DenseOutput(const NDArray& target, DataType type)
    : target_(target.view()), dense_(denseStandIn(target, type)) {}

void DenseOutput::commit() const {
  copy(dense_, target_);
}

ReshapedOutput::ReshapedOutput(const NDArray& target, DimSpan dims)
    : target_(target), array_(reshapedStandIn(target, dims)) {}

void ReshapedOutput::commit() const {
  if (array_.bytes() != target_.bytes()) assign(array_, target_);
}

PoolVector<LongType> readIntegers(const NDArray& array) {
  PoolVector<LongType> values(array.lengthOf());
  readInto(array, values.data());
  return values;
}

Dims readDims(const NDArray& array) {
  require(array.lengthOf() <= kMaxRank,
          "a list of dimensions or axes has at most {} values, got {}", kMaxRank, array.lengthOf());

  Dims values = Dims::filled(static_cast<int>(array.lengthOf()), 0);
  readInto(array, values.begin());
  return values;
}

}  // namespace sd::kernels
