// Reading the inputs of a list op, which the runtime hands over unchecked.
#pragma once

#include <utility>

#include "kernels/moving/dense.h"
#include "ndops/ndarray_list.h"
#include "ndops/op.h"

namespace sd::ops::lists {

inline const NDArray& arrayInput(const Context& block, int position) {
  const NDArray& array = block.input(position);
  require(array.hasValidMemory(),
          "the memory of input {} is null, misaligned, closed or too small for its shape",
          position);
  return array;
}

inline int listIndex(LongType index) {
  require(std::in_range<int>(index), "a list's index must fit in 32 bits, got {}", index);
  return static_cast<int>(index);
}

/// The index in a scalar input.
inline int indexInput(const Context& block, int position) {
  const NDArray& index = arrayInput(block, position);
  require(index.shape().isScalarLike() && !index.isS(),
          "index must be a number, got {} of shape {}", index.dataType(), index.dims());
  return listIndex(index.e<LongType>(0));
}

inline bool isVector(const NDArray& array) {
  return array.rankOf() == 1 || array.isVector();
}

/// The integers in a vector input.
inline PoolVector<LongType> vectorInput(const Context& block, int position, std::string_view name) {
  const NDArray& array = arrayInput(block, position);
  require(isVector(array) && !array.isS(), "{} must be a vector of numbers, got {} of shape {}",
          name, array.dataType(), array.dims());
  return kernels::readIntegers(array);
}

/// An int32 scalar on the heap, for setupResult.
inline NDArray* newScalar(int value) {
  return new NDArray(NDArray::scalar(value));
}

}  // namespace sd::ops::lists
