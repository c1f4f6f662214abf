#pragma once

#include "ndops/op.h"

namespace sd::ops {

/// The value of an input that holds one number.
template <class T>
T soleNumber(std::string_view name, const NDArray& array) {
  require(array.lengthOf() == 1, "{} must be one number, got shape {}", name, array.dims());
  return array.e<T>(0);
}

inline LongType positiveInteger(std::string_view name, const NDArray& array) {
  const auto value = soleNumber<LongType>(name, array);
  require(isInteger(array.dataType()), "{} must be an integer, got {}", name, array.dataType());
  require(value > 0, "{} must be positive, got {}", name, value);
  return value;
}

inline void requireRealOrComplex(const NDArray& x) {
  require(x.rankOf() >= 2 && (x.sizeAt(-1) == 1 || x.sizeAt(-1) == 2),
          "x needs an axis of samples and a last axis of 1 or 2, got shape {}", x.dims());
}

/// Input 0 is a float, and the others may be sizes too.
inline void allowSignalTypes(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS})
      ->setAllowedInputTypes(0, {ALL_FLOATS})
      ->setAllowedOutputTypes({ALL_FLOATS});
}

}  // namespace sd::ops
