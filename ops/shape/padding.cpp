#include "ops/shape/padding.h"

#include <algorithm>

#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ndops/views.h"

namespace sd::ops::shapes {

Padding::Padding(int rank, const NDArray& amounts, int firstAxis)
    : before_(Dims::filled(rank, 0)), after_(before_) {
  const PoolVector<LongType> values = kernels::readIntegers(amounts);
  for (int k = 0; k < std::ssize(values); ++k) {
    require(values[k] >= 0, "a margin cannot be negative, got {}", values[k]);
    (k % 2 == 0 ? before_ : after_)[firstAxis + k / 2] = values[k];
  }
}

void Padding::requireMirrorable(DimSpan dims, PadMode mode) const {
  for (int axis = 0; axis < dims.size(); ++axis) {
    const LongType widest = std::max(before_[axis], after_[axis]);
    const LongType limit = mode == PadMode::Reflect ? dims[axis] - 1 : dims[axis];
    require(widest == 0 || widest <= limit,
            "this mode pads axis {} of shape {} by at most {}, got {}", axis, dims, limit, widest);
  }
}

Dims Padding::added(DimSpan dims) const {
  Dims padded = dims;
  for (int axis = 0; axis < dims.size(); ++axis) {
    padded[axis] = checkedSum(dims[axis], checkedSum(before_[axis], after_[axis]));
  }
  return padded;
}

Dims Padding::removed(DimSpan dims) const {
  Dims inner = dims;
  for (int axis = 0; axis < dims.size(); ++axis) {
    inner[axis] -= checkedSum(before_[axis], after_[axis]);
    require(inner[axis] >= 0, "{} and {} cannot be cropped from axis {} of shape {}", before_[axis],
            after_[axis], axis, dims);
  }
  return inner;
}

NDArray Padding::interior(const NDArray& padded) const {
  return trimmedUpTo(padded.rankOf(), padded);
}

void Padding::fillMargins(const NDArray& padded, const NDArray& value) const {
  for (int axis = 0; axis < padded.rankOf(); ++axis) {
    const NDArray trimmed = trimmedUpTo(axis, padded);
    for (const Side side : {Side::Before, Side::After}) {
      kernels::copy(value, margin(trimmed, axis, side));
    }
  }
}

void Padding::mirrorIntoMargins(const NDArray& padded, PadMode mode) const {
  // From the last axis on, so that corners mirror margins that are already there.
  for (int axis = padded.rankOf() - 1; axis >= 0; --axis) {
    const NDArray trimmed = trimmedUpTo(axis, padded);
    for (const Side side : {Side::Before, Side::After}) {
      kernels::copy(mirrorOf(trimmed, axis, side, mode), margin(trimmed, axis, side));
    }
  }
}

void Padding::foldMargins(const NDArray& padded, PadMode mode) const {
  for (int axis = 0; axis < padded.rankOf(); ++axis) {
    const NDArray trimmed = trimmedUpTo(axis, padded);
    for (const Side side : {Side::Before, Side::After}) {
      const NDArray mirror = mirrorOf(trimmed, axis, side, mode);
      kernels::map(formula::add, {mirror, margin(trimmed, axis, side)}, {mirror});
    }
  }
}

NDArray Padding::trimmedUpTo(int axis, const NDArray& padded) const {
  NDArray trimmed = padded.view();
  for (int k = 0; k < axis; ++k) {
    const LongType margins = before_[k] + after_[k];
    if (margins > 0) trimmed = views::slice(trimmed, k, before_[k], padded.dims()[k] - margins);
  }
  return trimmed;
}

NDArray Padding::margin(const NDArray& trimmed, int axis, Side side) const {
  if (side == Side::Before) return views::slice(trimmed, axis, 0, before_[axis]);
  return views::slice(trimmed, axis, trimmed.dims()[axis] - after_[axis], after_[axis]);
}

NDArray Padding::mirrorOf(const NDArray& trimmed, int axis, Side side, PadMode mode) const {
  const LongType edge = mode == PadMode::Reflect ? 1 : 0;
  if (side == Side::Before) {
    return views::slice(trimmed, axis, 2 * before_[axis] - 1 + edge, before_[axis], -1);
  }
  const LongType last = trimmed.dims()[axis] - after_[axis] - 1;
  return views::slice(trimmed, axis, last - edge, after_[axis], -1);
}

}  // namespace sd::ops::shapes
