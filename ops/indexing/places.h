// The places in an array that indices name, where a negative index counts from the end. Each
// function throws if one is out of range.
#pragma once

#include "kernels/indexing/slices.h"

namespace sd::ops::indexing {

struct Places {
  kernels::IndexedAxes axes;
  PoolVector<LongType> indices;
};

/// The slices at some indices of one axis.
Places slicesAlong(DimSpan dims, const NDArray& indices, int axis);

/// For each of `indices`, the element that has it on `axis`, and its coordinates on the other axes.
Places elementsAlong(DimSpan dims, const NDArray& indices, int axis);

/// Its check of the shapes, which gives the axis.
int checkedElementAxis(DimSpan dims, const NDArray& indices, LongType axis);

/// The slices whose coordinates, after `batchAxes` that both arrays share, are the rows of `rows`.
Places slicesAtRows(DimSpan dims, const NDArray& rows, LongType batchAxes);

/// Its check of the shapes, which gives the dimensions of those slices together.
Dims dimsAtRows(DimSpan dims, const NDArray& rows, LongType batchAxes);

}  // namespace sd::ops::indexing
