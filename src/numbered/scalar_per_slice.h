#pragma once

#include "ndops/numbered_ops.h"

namespace sd::numbered {

/// z = f(x, s), with its own element s of `scalars` for each sub-array of x that spans `axes`.
void applyScalarPerSlice(ScalarOp op, const NDArray& x, const NDArray& scalars, const NDArray& z,
                         AxisSet axes, Extras = {});

}  // namespace sd::numbered
