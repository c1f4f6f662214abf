// A convolution and its transpose in one form, along one axis.
//
// The targets are taken in periods. In period j, the target of a phase is the sum over the phase's
// taps t of the sources at origin + j sourceStep + t originStep. A plain convolution has one target
// in a period. A transposed one has `stride` of them, and only every so many taps reach each, so
// no product is spent on the zeros between its sources.
#pragma once

#include "kernels/windows/window.h"

namespace sd::blas::direct {

enum class Direction { Plain, Transposed };

struct Phase {
  LongType lastOrigin() const { return origin + (taps - 1) * originStep; }

  /// Its target's place in the period.
  LongType target;

  /// Its taps are firstTap + t tapStep of the kernel.
  LongType firstTap;
  LongType tapStep;
  LongType taps;

  LongType origin;
  LongType originStep;
};

struct AxisPlan {
  AxisPlan(const kernels::WindowAxis& axis, Direction direction);

  LongType periods() const { return divideRoundingUp(targets, period); }

  LongType sources;
  LongType sourceStep;
  LongType targets;
  LongType period;
  LongType kernel;

  /// Those that have taps. The targets of the others are 0.
  PoolVector<Phase> phases;

  /// The first and the last source that period 0 reads.
  LongType lowestOrigin;
  LongType highestOrigin;
};

using Plan = std::array<AxisPlan, kernels::kSpatialAxes>;

/// One phase of each axis.
using Phases = std::array<const Phase*, kernels::kSpatialAxes>;

Plan planOf(const kernels::Window& window, Direction direction);

bool reachesEveryTarget(const Plan& plan);

/// In row-major order.
template <class Visit>
void forEachPhase(const Plan& plan, const Visit& visit) {
  for (const Phase& depth : plan[0].phases) {
    for (const Phase& height : plan[1].phases) {
      for (const Phase& width : plan[2].phases) visit(Phases{&depth, &height, &width});
    }
  }
}

}  // namespace sd::blas::direct
