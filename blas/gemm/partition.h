// How threads share the result of a product.
#pragma once

#include "kernels/moving/plane.h"
#include "ndops/function_ref.h"

namespace sd::blas {

struct Rectangle {
  template <class AnyMatrix>
  AnyMatrix of(AnyMatrix m) const {
    return m.rowRange(top, rows).columnRange(left, columns);
  }

  LongType top;
  LongType rows;
  LongType left;
  LongType columns;
};

/// Calls `body` in parallel for rectangles that cover a result, and whose columns begin at
/// multiples of `unit`. For float and double.
template <class T>
void partition(kernels::Extent result, LongType depth, LongType unit,
               FunctionRef<void(const Rectangle&)> body);

}  // namespace sd::blas
