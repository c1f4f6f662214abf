#pragma once

#include "ndops/numbered_ops.h"

namespace sd::numbered {

/// Element i m + j of `z` compares slice i of `x` with slice j of `y`, which has m slices.
void applyReduce3ToAllPairs(reduce3::Ops op, const NDArray& x, AxisSet xAxes, const NDArray& y,
                            AxisSet yAxes, const NDArray& z, Extras = {});

}  // namespace sd::numbered
