// Strings have neither strides nor a fixed width. An op that only moves elements therefore moves
// numbers in their place, and looks the strings up at the end.
#pragma once

#include "ndops/op.h"

namespace sd::ops {

/// Int64 numbers that compare as the strings do. The empty string, and no other, has 0.
NDArray ranksOfStrings(const NDArray& strings);

/// Runs `body`, which fills the outputs with zeros and with elements of the inputs. If input 0
/// holds strings, it gets a call with numbers in the place of all strings, and 0 for the empty one.
Status moveElements(Context& block, FunctionRef<void(Context&)> body);

/// For a shape function: an array with the dimensions and order of `x` that has views.
inline NDArray viewable(const NDArray& x) {
  return x.isS() ? NDArray(nullptr, x.shape().dense(INT64)) : x.view();
}

}  // namespace sd::ops
