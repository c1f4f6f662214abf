// The dtype rules that families share, for DECLARE_TYPES.
#pragma once

#include "ndops/op.h"

namespace sd::ops {

/// The rule of most ops: float inputs, and each output of its input's dtype.
inline void allowFloats(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_FLOATS})->setSameMode(true);
}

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

/// `array` itself if it has `type`, else a converted copy.
inline NDArray convertedTo(DataType type, const NDArray& array) {
  return array.dataType() == type ? array.view() : array.cast(type);
}

}  // namespace sd::ops
