// Reading the numbers and lists that come as inputs or as arguments.
#pragma once

#include <utility>

#include "kernels/moving/dense.h"
#include "ndops/op.h"
#include "ops/common/checks.h"

namespace sd::ops::shapes {

/// The one value of an input. An error calls it `name`.
template <Element T>
T readScalar(const char* name, const NDArray& input) {
  require(input.lengthOf() == 1, "{} must be a single value, got shape {}", name, input.dims());
  return input.e<T>(0);
}

/// The list in `input` if there is one, else `arguments`.
inline Dims listOr(const NDArray* input, DimSpan arguments) {
  return input != nullptr ? kernels::readDims(*input) : Dims(arguments);
}

/// The `count` axes in `input`, none of them negative or repeated. If there is no input, or an
/// empty one, they are the first `count`.
inline Dims distinctAxes(const NDArray* input, LongType count, int rank) {
  require(count <= rank, "{} axes are too many for an array of rank {}", count, rank);
  Dims axes = listOr(input, {});
  if (axes.empty()) {
    while (axes.size() < count) axes.push_back(axes.size());
  }
  require(axes.size() == count, "{} axes are needed, got {}", count, axes);
  require(AxisSet::of(axes, rank).size() == count, "the axes {} repeat one", axes);

  for (LongType& axis : axes) axis = normalizeAxis(axis, rank);
  return axes;
}

/// Lengthens `dims` along `axis` by `piece`. Returns false if the two differ off that axis.
[[nodiscard]] inline bool appendAlong(int axis, Dims piece, Dims& dims) {
  const LongType extent = axis < piece.size() ? std::exchange(piece[axis], dims[axis]) : 0;
  if (piece != dims) return false;

  dims[axis] = checkedSum(dims[axis], extent);
  return true;
}

/// Removes a leading -99 or -102 from `arguments`, and returns the order that it names, or 'c'.
inline char takeOrder(DimSpan& arguments) {
  if (arguments.empty() || (arguments[0] != -'c' && arguments[0] != -'f')) return 'c';

  const auto order = static_cast<char>(-arguments[0]);
  arguments = arguments.from(1);
  return order;
}

}  // namespace sd::ops::shapes
