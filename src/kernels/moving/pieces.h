// An array and its consecutive pieces along one axis, in time linear in their number.
#pragma once

#include <span>

#include "ndops/ndarray.h"

namespace sd::kernels {

/// Each piece has the dimensions of the whole, except that it may be shorter along the axis, or
/// lack it and stand for one index. Empty pieces are skipped. None may overlap the whole.
using Pieces = std::span<const NDArray* const>;

/// Both convert dtypes as needed, and leave alone what lies beyond the last piece.
void join(Pieces pieces, const NDArray& whole, int axis);
void split(const NDArray& whole, int axis, Pieces pieces);

}  // namespace sd::kernels
