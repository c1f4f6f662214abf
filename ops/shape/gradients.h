// What this family's gradient ops share.
#pragma once

#include "ndops/op.h"

namespace sd::ops::shapes {

/// `grad` under `dims`, those of the forward output. It may differ from them by axes of size 1.
NDArray gradientOf(DimSpan dims, const NDArray& grad);

/// The shapes of the first `count` inputs, for their gradients.
ShapeList* shapesOfInputs(Context& block, int count = 1);

/// The same, once `grad` is known to fit a forward output of `dims`.
ShapeList* gradientShapes(Context& block, DimSpan dims, const NDArray& grad, int count = 1);

/// Throws unless the inputs from `first` on are the gradients of outputs with these shapes.
void requireGradients(const ShapeList& outputs, const Context& block, int first);

/// The gradient of a selection: `grad` in `part`, a view of `gradX`, and zeros in the rest.
void placeAmongZeros(const NDArray& grad, const NDArray& part, const NDArray& gradX);

OpDescriptor* allowGradientTypes(OpDescriptor* op);

}  // namespace sd::ops::shapes
