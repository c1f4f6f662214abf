// The dtype rules that several of the family's ops have.
#pragma once

#include "kernels/elementwise/activation.h"
#include "ndops/op.h"

namespace sd::ops {

using kernels::allowFloats;

inline void allowArithmeticTypes(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})->setSameMode(true);
}

inline void allowNumberTypes(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS})->setSameMode(true);
}

inline void allowIntegerTypes(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_INTS})->setSameMode(true);
}

/// For an op that answers in bools.
inline void allowTestTypes(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})->setAllowedOutputTypes(BOOL);
}

inline void requireOneType(const NDArray& x, const NDArray& y) {
  require(x.dataType() == y.dataType(), "the inputs must have one dtype, got {} and {}",
          x.dataType(), y.dataType());
}

/// `array` itself if it has `type`, else a converted copy.
inline NDArray convertedTo(DataType type, const NDArray& array) {
  return array.dataType() == type ? array.view() : array.cast(type);
}

}  // namespace sd::ops
