// How a quantised product is cut up. A thread prepares a block of rows once, and then multiplies it
// by one panel after another.
#pragma once

#include "blas/epilogue.h"
#include "kernels/moving/plane.h"

namespace sd::blas {

inline constexpr LongType kMostBlockRows = 96;

/// Calls `body` in parallel for rectangles of at most kMostBlockRows that cover a result, and whose
/// columns begin at multiples of a panel's `width`.
void shareRowBlocks(kernels::Extent result, LongType depth, LongType width,
                    FunctionRef<void(const Rectangle&)> body);

/// Calls `multiply(panel, columns)` for the panels of such a rectangle, and `finish` for as many of
/// them at a time as stay in the cache.
void forEachPanelOf(const Rectangle& block, LongType width,
                    FunctionRef<void(LongType, LongType)> multiply, Epilogue finish);

}  // namespace sd::blas
