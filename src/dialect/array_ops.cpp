// The dialect's members of NDArray that run numbered ops.
#include "ndops/numbered_ops.h"

namespace sd {

void NDArray::applyTransform(TransformOp op, const NDArray& target, ExtraArguments* extras) const {
  numbered::applyTransform(op, *this, target, extras);
}

}  // namespace sd
