// How threads share the result of a product.
#pragma once

#include "blas/epilogue.h"
#include "kernels/moving/plane.h"
#include "ndops/function_ref.h"

namespace sd::blas {

/// Calls `body` in parallel for rectangles that cover a result, and whose columns begin at
/// multiples of `unit`. For float and double.
template <class T>
void partition(kernels::Extent result, LongType depth, LongType unit,
               FunctionRef<void(const Rectangle&)> body);

/// The same for weights that are packed already. A thread's rectangles follow each other along the
/// columns, so that it can fetch the weights of the next, and each has about `blockUnits` units.
void sharePanels(kernels::Extent result, LongType depth, LongType unit, LongType blockUnits,
                 FunctionRef<void(const Rectangle&)> body);

}  // namespace sd::blas
