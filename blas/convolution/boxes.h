// The pieces in which a direct convolution works through a batch.
#pragma once

#include <algorithm>
#include <array>

#include "blas/convolution/axis_plan.h"
#include "blas/matrix.h"
#include "ndops/views.h"

namespace sd::blas::direct {

/// The images, then the spatial axes.
inline constexpr int kBoxAxes = 1 + kernels::kSpatialAxes;

/// Some images, and some periods along each axis.
using Box = std::array<kernels::IndexInterval, kBoxAxes>;

/// Covers a batch with about equal boxes, as long as can be along the inner axes.
class Boxes {
 public:
  /// A box has about `size` periods, and at least one.
  Boxes(LongType images, const Plan& plan, LongType size)
      : whole_{images, plan[0].periods(), plan[1].periods(), plan[2].periods()} {
    for (int axis = kBoxAxes - 1; axis >= 0; --axis) {
      steps_[axis] = evenStep(whole_[axis], std::max<LongType>(size, 1));
      size /= whole_[axis];
    }
  }

  /// Of the largest box.
  LongType size() const { return steps_[0] * steps_[1] * steps_[2] * steps_[3]; }

  LongType count() const { return along(0) * along(1) * along(2) * along(3); }

  Box operator[](LongType index) const {
    Box box;
    for (int axis = kBoxAxes - 1; axis >= 0; --axis) {
      const LongType first = index % along(axis) * steps_[axis];
      box[axis] = {first, std::min(first + steps_[axis], whole_[axis])};
      index /= along(axis);
    }
    return box;
  }

 private:
  LongType along(int axis) const { return divideRoundingUp(whole_[axis], steps_[axis]); }

  std::array<LongType, kBoxAxes> whole_;
  std::array<LongType, kBoxAxes> steps_;
};

/// The part of channels-last `targets` that lies in a box.
inline NDArray targetsIn(const NDArray& targets, const Plan& plan, const Box& box) {
  NDArray part = views::slice(targets, 0, box[0].begin, box[0].size());
  for (int k = 0; k < kernels::kSpatialAxes; ++k) {
    const LongType first = box[1 + k].begin * plan[k].period;
    const LongType end = std::min(box[1 + k].end * plan[k].period, plan[k].targets);
    part = views::slice(part, 1 + k, first, end - first);
  }
  return part;
}

}  // namespace sd::blas::direct
