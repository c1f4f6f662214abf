// The shapes and dtypes of this family's outputs.
#pragma once

#include "kernels/moving/copy.h"
#include "kernels/moving/pieces.h"
#include "ndops/op.h"

namespace sd::ops::shapes {

/// Dense, with the dtype and order of `x`. The rank-0 empty array stays so if `dims` is empty.
inline Shape shapeLike(const NDArray& x, DimSpan dims) {
  if (x.shape().isShapeless() && dims.empty()) return x.shape();
  return {x.dataType(), dims, x.ordering()};
}

/// As many as a Context holds.
inline constexpr LongType kMaxOutputs = 1 << 20;

/// `count` times the same shape. Throws if no call can have that many outputs.
inline ShapeList* repeatedShapes(Context& block, const Shape& shape, LongType count) {
  require(count <= kMaxOutputs, "a call can have at most {} outputs, not {}", kMaxOutputs, count);
  if (count == 0) return block.outputShapes();

  ShapeList* shapes = block.outputShapes(shape);
  for (LongType k = 1; k < count; ++k) shapes->borrow(shapes->shape(0));
  return shapes;
}

inline kernels::Pieces firstOutputs(Context& block, LongType count) {
  return kernels::Pieces(block.fastpath_out()).first(count);
}

/// `type`, which must not be that of strings.
inline DataType fixedWidthType(DataType type) {
  require(elementSize(type) > 0, "dtype must be that of numbers or bool, got {}", type);
  return type;
}

/// For an op that changes only the shape of input 0, which may hold strings.
inline OpDescriptor* allowReshapeTypes(OpDescriptor* op) {
  op->setAllowedInputTypes(0, {ALL_NUMBERS_AND_BOOL, ALL_STRINGS});
  return op->setSameMode(true)->setAliasSafe(true);
}

/// For an op that copies the elements of input 0 to other places.
inline OpDescriptor* allowCopyTypes(OpDescriptor* op) {
  return op->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})->setSameMode(true)->setAliasSafe(false);
}

/// The same where input 0 may hold strings too.
inline OpDescriptor* allowStringCopyTypes(OpDescriptor* op) {
  return allowCopyTypes(op)->setAllowedInputTypes(0, {ALL_NUMBERS_AND_BOOL, ALL_STRINGS});
}

/// The same where the other inputs hold integers.
inline OpDescriptor* allowIndexedCopyTypes(OpDescriptor* op) {
  return allowStringCopyTypes(op)->setAllowedInputTypes({ALL_INTS});
}

/// For an op that cuts up one of its inputs.
inline OpDescriptor* allowSplitTypes(OpDescriptor* op) {
  return op->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})->setAllowedOutputTypes(INHERIT);
}

/// For an op whose caller chooses the dtype of the output.
inline OpDescriptor* allowAnyOutput(OpDescriptor* op, TypeSet inputTypes) {
  return op->setAllowedInputTypes(inputTypes)->setAllowedOutputTypes({ALL_NUMBERS_AND_BOOL});
}

}  // namespace sd::ops::shapes
