// The output shapes of the kinds of op that have no DECLARE_SHAPE_FN.
#pragma once

#include "ndops/declarable_op.h"

namespace sd::ops {

ShapeList* standardShapes(const OpDescriptor& op, const ShapeList& inputs, Context& block);

/// libnd4j's broadcasting: NumPy's, except that [], [1] and [1, 1] all count as scalars and that
/// the rank-0 empty shape swallows any other. Throws if the two do not fit.
Shape broadcastShape(const Shape& x, const Shape& y, DataType type);

}  // namespace sd::ops
