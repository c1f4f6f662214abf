// Reading the inputs of a list op, which the runtime hands over unchecked.
#pragma once

#include "ndops/ndarray_list.h"
#include "ndops/op.h"

namespace sd::ops::lists {

/// Throws unless the input is an array whose elements can be reached.
const NDArray& arrayInput(const Context& block, int position);

/// Throws unless `index` has 32 bits.
int listIndex(LongType index);

/// The index in a scalar input.
int indexInput(const Context& block, int position);

bool isVector(const NDArray& array);

/// The integers in a vector input.
PoolVector<LongType> vectorInput(const Context& block, int position, std::string_view name);

/// An int32 scalar on the heap, for setupResult.
NDArray* newScalar(int value);

}  // namespace sd::ops::lists
