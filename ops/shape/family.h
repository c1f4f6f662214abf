// What the ops of this family share: reading their lists, and their rules for shapes and dtypes.
#pragma once

#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "kernels/moving/pieces.h"
#include "ndops/op.h"

namespace sd::ops::shapes {

/// The one value of an input, which `name` calls it in a refusal.
template <Element T>
T readScalar(const NDArray& input, const char* name) {
  require(input.lengthOf() == 1, "{} must be a single value, got shape {}", name, input.dims());
  return input.e<T>(0);
}

/// The list in `input` if there is one, else `arguments`.
Dims listOr(const NDArray* input, DimSpan arguments);

/// A list as a vector, which borrows it.
NDArray vectorOver(DimSpan values);

/// Removes a leading -99 or -102 from `arguments`, and returns the order that it names, or 'c'.
char takeOrder(DimSpan& arguments);

/// `type`, which must not be that of strings.
DataType fixedWidthType(DataType type);

/// Dense, with the dtype and order of `x`. The rank-0 empty array stays so if `dims` is empty.
Shape shapeLike(const NDArray& x, DimSpan dims);

/// The dimensions of `x` in row-major order.
Shape rowMajorLike(const NDArray& x, DataType type);

/// The shapes of the first `count` inputs, for their gradients.
ShapeList* shapesOfInputs(Context& block, int count = 1);

/// `count` times the same shape. Throws if no call can have that many outputs.
ShapeList* repeatedShapes(Context& block, const Shape& shape, LongType count);

kernels::Pieces firstOutputs(Context& block, LongType count);

/// `grad` under `dims`, those of the forward output. It may differ from them by axes of size 1.
NDArray gradientOf(DimSpan dims, const NDArray& grad);

/// Throws unless the inputs from `first` on are the gradients of outputs with these shapes.
void requireGradients(const ShapeList& outputs, const Context& block, int first);

/// The gradient of a selection: `grad` in `part`, a view of `gradX`, and zeros in the rest.
void placeAmongZeros(const NDArray& grad, const NDArray& part, const NDArray& gradX);

/// The dtype rules of an op that reads only shapes, and of one that changes only the shape of input
/// 0. Both take strings.
OpDescriptor* measuresAnyType(OpDescriptor* op);
OpDescriptor* reshapesAnyType(OpDescriptor* op);

/// The dtype rules of an op that moves input 0, of one that cuts an input up, and of a gradient.
OpDescriptor* movesAnyType(OpDescriptor* op);
OpDescriptor* cutsAnyType(OpDescriptor* op);
OpDescriptor* givesFloatGradients(OpDescriptor* op);

}  // namespace sd::ops::shapes
