#pragma once

#include "kernels/elementwise/map.h"
#include "kernels/reducing/fold.h"
#include "ndops/dims.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

/// Folds `x` over `axes` into `out`, which has one element for each slice, in row-major order,
/// under any dimensions. Values are converted to, and totals kept in, computeType(out's dtype).
/// Long sums are cascaded, and the result does not depend on the number of threads.
void reduce(Fold fold, const NDArray& x, AxisSet axes, const NDArray& out);

/// The same for term(inputs...), which is never stored. The other inputs are broadcast to the
/// first. A comparison is made in the first input's dtype, and any other term in that of the
/// totals.
void reduce(Fold fold, const MapKernel& term, Operands inputs, AxisSet axes, const NDArray& out,
            Constants constants = {});

/// Both give a new array of the compute type, which keeps `axes` with size 1 and so broadcasts
/// back.
NDArray reduced(Fold fold, const NDArray& x, AxisSet axes);
NDArray reduced(Fold fold, const MapKernel& term, Operands inputs, AxisSet axes,
                Constants constants = {});

/// The axes of `dims` along which an array of `operandDims` is stretched to them: those that its
/// gradient is summed over.
AxisSet stretchedAxes(DimSpan operandDims, DimSpan dims);

}  // namespace sd::kernels
