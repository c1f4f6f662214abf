// The slices of an array at some indices: their shape, dtype rules and gradient.
#pragma once

#include "kernels/indexing/slices.h"
#include "ndops/op.h"
#include "ops/common/checks.h"

namespace sd::ops::indexing {

/// The shape of the slices of `x` at indices of the shape `indices`.
Shape slicesShape(const Shape& x, kernels::IndexedAxes axes, const Shape& indices);

/// The axes of `dims` that the rows of `coordinates`, which is [..., K], run over.
kernels::IndexedAxes coordinateAxes(const NDArray& coordinates, DimSpan dims);

/// The dimensions of the slices of `dims` at those coordinates.
Dims dimsAtCoordinates(const NDArray& coordinates, DimSpan dims);

/// As requireDims, except that any empty array passes for an empty `shape`.
void requireGradientShape(std::string_view name, const NDArray& array, const Shape& shape);

/// Each slice of `y` becomes the sum of the updates that have its index: gathering's gradient.
void sumAtIndices(const NDArray& updates, kernels::IndexedAxes axes, kernels::Indices indices,
                  const NDArray& y);

/// Inputs of `types`, except for integers at `indexInput`; output 0 has input 0's dtype.
void allowIndexed(OpDescriptor* op, TypeSet types, int indexInput);

/// libnd4j's flags, which have no effect.
void describeIndexCheck(OpDescription& op);
void describeScatterFlags(OpDescription& op, bool locks);

}  // namespace sd::ops::indexing
