// The output shapes of the kinds of op that have no DECLARE_SHAPE_FN.
#pragma once

#include "ndops/declarable_op.h"

namespace sd::ops {

ShapeList* standardShapes(const OpDescriptor& op, const ShapeList& inputs, Context& block);

}  // namespace sd::ops
