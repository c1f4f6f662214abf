// Reading the numbers and lists that come as inputs or as arguments.
#pragma once

#include "kernels/moving/dense.h"
#include "ndops/op.h"

namespace sd::ops::shapes {

/// The one value of an input. An error calls it `name`.
template <Element T>
T readScalar(const char* name, const NDArray& input) {
  require(input.lengthOf() == 1, "{} must be a single value, got shape {}", name, input.dims());
  return input.e<T>(0);
}

/// The list in `input` if there is one, else `arguments`.
inline Dims listOr(const NDArray* input, DimSpan arguments) {
  return input != nullptr ? kernels::readDims(*input) : Dims(arguments);
}

/// Removes a leading -99 or -102 from `arguments`, and returns the order that it names, or 'c'.
inline char takeOrder(DimSpan& arguments) {
  if (arguments.empty() || (arguments[0] != -'c' && arguments[0] != -'f')) return 'c';

  const auto order = static_cast<char>(-arguments[0]);
  arguments = arguments.from(1);
  return order;
}

}  // namespace sd::ops::shapes
