#include "ops/shape/padding.h"

#include <algorithm>

#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"
#include "ndops/views.h"

namespace sd::ops::shapes {
namespace {

/// After how many indices the margin of an axis of `extent` repeats itself.
LongType periodOf(PadMode mode, LongType extent) {
  switch (mode) {
    case PadMode::Reflect: return std::max<LongType>(2 * extent - 2, 1);
    case PadMode::Symmetric: return 2 * extent;
    case PadMode::Wrap: return extent;
    default: return 1;
  }
}

}  // namespace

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

void Padding::sumMargins(const NDArray& grad, const NDArray& total) const {
  const NDArray margins = grad.dup();
  interior(margins).nullify();
  kernels::reduce(kernels::Fold::Sum, margins, AxisSet::all(margins.rankOf()), total);
}

void Padding::repeatIntoMargins(const NDArray& padded, PadMode mode) const {
  for (const Repeat& each : repeats(padded, mode)) kernels::copy(each.source, each.target);
}

void Padding::foldMargins(const NDArray& padded, PadMode mode) const {
  const PoolVector<Repeat> list = repeats(padded, mode);
  for (auto each = list.rbegin(); each != list.rend(); ++each) {
    kernels::map(formula::add, {each->source, each->target}, {each->source});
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

PoolVector<Padding::Repeat> Padding::repeats(const NDArray& padded, PadMode mode) const {
  PoolVector<Repeat> list;

  // From the last axis on, so that corners repeat margins that are already there.
  for (int axis = padded.rankOf() - 1; axis >= 0 && !padded.isEmpty(); --axis) {
    const NDArray trimmed = trimmedUpTo(axis, padded);
    for (const Side side : {Side::After, Side::Before}) addRepeats(trimmed, axis, side, mode, list);
  }
  return list;
}

void Padding::addRepeats(const NDArray& trimmed, int axis, Side side, PadMode mode,
                         PoolVector<Repeat>& list) const {
  const LongType extent = trimmed.dims()[axis] - before_[axis] - after_[axis];
  const LongType width = side == Side::Before ? before_[axis] : after_[axis];

  // Positions count outwards from the start of the margin, so the interior has negative ones.
  const auto range = [&](LongType first, LongType count, LongType step) {
    const LongType low =
        side == Side::Before ? before_[axis] - first - count : before_[axis] + extent + first;
    return views::slice(trimmed, axis, step > 0 ? low : low + count - 1, count, step);
  };

  LongType filled = 0;
  if (mode == PadMode::Reflect || mode == PadMode::Symmetric) {
    const LongType edge = mode == PadMode::Reflect ? 1 : 0;
    filled = std::min(width, extent - edge);
    if (filled > 0) list.push_back({range(-edge - filled, filled, -1), range(0, filled, 1)});
  }

  // Each copy takes all the whole periods that there are, so their number doubles.
  const LongType period = periodOf(mode, extent);
  while (filled < width) {
    const LongType distance = ((mode == PadMode::Edge ? 1 : extent) + filled) / period * period;
    const LongType count = std::min(distance, width - filled);
    list.push_back({range(filled - distance, count, 1), range(filled, count, 1)});
    filled += count;
  }
}

}  // namespace sd::ops::shapes
