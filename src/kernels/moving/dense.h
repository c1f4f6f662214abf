// For algorithms that want plain row-major memory of one dtype, whatever the caller passed.
#pragma once

#include "ndops/memory_pool.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

/// A view of `array` if it is row-major and of `type`; otherwise such a copy. For reading.
NDArray contiguous(const NDArray& array, DataType type);

inline NDArray contiguous(const NDArray& array) {
  return contiguous(array, array.dataType());
}

/// Row-major memory of `type` for writing `target`: its own if that will do, else a temporary.
/// The contents start undefined, and are sure to be in `target` only after commit().
class DenseOutput {
 public:
  DenseOutput(const NDArray& target, DataType type);

  const NDArray& array() const { return dense_; }

  template <Element T>
  T* data() const {
    return dense_.data<T>();
  }

  void commit() const;

 private:
  NDArray target_;
  NDArray dense_;
};

/// The elements of `target` under other dimensions, for writing: a view if its strides allow one,
/// else a temporary. They are sure to be in `target` only after commit().
class ReshapedOutput {
 public:
  ReshapedOutput(const NDArray& target, DimSpan dims);

  const NDArray& array() const { return array_; }
  void commit() const;

 private:
  const NDArray& target_;
  NDArray array_;
};

/// All elements in row-major order, as integers.
PoolVector<LongType> readIntegers(const NDArray& array);

/// The same for a list of dimensions or axes. Throws if there are more than kMaxRank.
Dims readDims(const NDArray& array);

}  // namespace sd::kernels
