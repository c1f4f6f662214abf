#include "ndops/loop_nest.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

namespace sd {

LoopNest::LoopNest(int operands) : operands_(operands) {
  require(operands <= kMaxOperands, "a loop takes at most {} arrays, got {}", kMaxOperands,
          operands);
}

void LoopNest::addOuterAxis(const Axis& axis) {
  if (axis.size == 1) return;

  require(rank_ < kMaxRank, "a loop nest has at most {} axes", kMaxRank);
  axes_[rank_++] = axis;
}

void LoopNest::sortByStrideOf(int operand) {
  // An axis along which the operand stands still goes outside.
  const auto key = [operand](const Axis& axis) {
    const LongType stride = std::abs(axis.strides[operand]);
    return stride != 0 ? stride : std::numeric_limits<LongType>::max();
  };

  // An insertion sort: stable, allocating nothing, and usually with nothing to do.
  for (int next = 1; next < rank_; ++next) {
    for (int k = next; k > 0 && key(axes_[k]) < key(axes_[k - 1]); --k) swapAxes(k, k - 1);
  }
}

void LoopNest::coalesce() {
  const auto continues = [this](const Axis& inner, const Axis& outer) {
    for (int k = 0; k < operands_; ++k) {
      if (outer.strides[k] != inner.strides[k] * inner.size) return false;
    }
    return true;
  };

  int kept = 0;
  for (int next = 0; next < rank_; ++next) {
    if (kept > 0 && continues(axes_[kept - 1], axes_[next])) {
      axes_[kept - 1].size *= axes_[next].size;
    } else {
      axes_[kept++] = axes_[next];
    }
  }
  rank_ = kept;
}

void LoopNest::swapAxes(int a, int b) {
  std::swap(axes_[a], axes_[b]);
}

void LoopNest::removeInnermost() {
  if (rank_ == 0) return;

  std::copy(axes_ + 1, axes_ + rank_, axes_);
  --rank_;
}

LongType LoopNest::length() const {
  LongType length = 1;
  for (int k = 0; k < rank_; ++k) length *= axes_[k].size;
  return length;
}

const LoopNest::Axis& LoopNest::axis(int index) const {
  static constexpr Axis kUnit = {1, {}};
  return index < rank_ ? axes_[index] : kUnit;
}

LoopNest::Cursor::Cursor(const LoopNest& nest, LongType position)
    : nest_(nest), inner_(nest.axis(0)), offsets_{} {
  indices_[0] = 0;
  for (int level = 0; level < nest.rank_; ++level) {
    const Axis& axis = nest.axes_[level];
    const LongType outer = position < axis.size ? 0 : position / axis.size;
    indices_[level] = position - outer * axis.size;
    position = outer;
    for (int k = 0; k < nest.operands_; ++k) offsets_[k] += indices_[level] * axis.strides[k];
  }
}

void LoopNest::Cursor::carry() {
  for (int level = 0; level + 1 < nest_.rank_; ++level) {
    const Axis& inner = nest_.axes_[level];
    const Axis& outer = nest_.axes_[level + 1];
    if (indices_[level] < inner.size) return;

    indices_[level] = 0;
    ++indices_[level + 1];
    for (int k = 0; k < nest_.operands_; ++k) {
      offsets_[k] += outer.strides[k] - inner.size * inner.strides[k];
    }
  }
}

}  // namespace sd
