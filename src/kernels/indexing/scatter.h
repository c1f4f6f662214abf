#pragma once

#include "kernels/indexing/scatter_loops.h"
#include "kernels/indexing/slices.h"

namespace sd::kernels {

/// Updates for some slices of an array. `updates` has as many elements as gathering at `indices`
/// would give, under any dimensions, and is converted to the array's dtype.
struct Scatter {
  Combine combine;
  IndexedAxes axes;
  Indices indices;
  const NDArray& updates;
};

/// y = x, and then y[before..., indices[k], after...] is combined with update k, for k ascending:
/// the result is the same on any number of threads. `y` has x's dimensions and dtype, and may be
/// x. An integer division that fails leaves it as it was.
void scatter(const Scatter& change, const NDArray& x, const NDArray& y);

inline void scatterInto(const Scatter& change, const NDArray& target) {
  scatter(change, target, target);
}

/// The gradients of scatter(change, x, y), for float arrays, given that of y. The indexed axes come
/// first. Under Max and Min, a tie goes to the value that was there before.
void scatterGradient(const Scatter& change, const NDArray& x, const NDArray& grad,
                     const NDArray& gradX, const NDArray& gradUpdates);

}  // namespace sd::kernels
