#include "ops/lists/list_inputs.h"

#include <utility>

#include "kernels/moving/dense.h"

namespace sd::ops::lists {

const NDArray& arrayInput(const Context& block, int position) {
  const NDArray& array = block.input(position);
  require(array.hasValidMemory(),
          "the memory of input {} is null, misaligned, closed or too small for its shape",
          position);
  return array;
}

int listIndex(LongType index) {
  require(std::in_range<int>(index), "a list's index must fit in 32 bits, got {}", index);
  return static_cast<int>(index);
}

int indexInput(const Context& block, int position) {
  const NDArray& index = arrayInput(block, position);
  require(index.shape().isScalarLike() && !index.isS(),
          "index must be a number, got {} of shape {}", index.dataType(), index.dims());
  return listIndex(index.e<LongType>(0));
}

bool isVector(const NDArray& array) {
  return array.rankOf() == 1 || array.isVector();
}

PoolVector<LongType> vectorInput(const Context& block, int position, std::string_view name) {
  const NDArray& array = arrayInput(block, position);
  require(isVector(array) && !array.isS(), "{} must be a vector of numbers, got {} of shape {}",
          name, array.dataType(), array.dims());
  return kernels::readIntegers(array);
}

NDArray* newScalar(int value) {
  return new NDArray(NDArray::scalar(value));
}

}  // namespace sd::ops::lists
