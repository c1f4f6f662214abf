#include "ops/shape/repetition.h"

#include "kernels/moving/copy.h"
#include "kernels/reducing/reduce.h"
#include "ndops/views.h"

namespace sd::ops::shapes {

void Repetition::add(LongType size, LongType originalSize) {
  // Leaving these out keeps twice the rank within the limit.
  if (size == 1) return;

  repeated_.push_back(size);
  original_.push_back(originalSize);
}

void Repetition::spread(const NDArray& x, const NDArray& y) const {
  // Splitting axes never takes a copy, so the reshaped y can be written.
  if (!y.isEmpty()) kernels::copy(views::reshape(x, original_), views::reshape(y, repeated_));
}

void Repetition::collect(const NDArray& grad, const NDArray& gradX) const {
  if (grad.isEmpty()) {
    gradX.nullify();
    return;
  }
  kernels::reduce(kernels::Fold::Sum, views::reshape(grad, repeated_),
                  kernels::stretchedAxes(original_, repeated_), gradX);
}

}  // namespace sd::ops::shapes
