#include "blas/convolution/axis_plan.h"

#include <algorithm>
#include <numeric>

namespace sd::blas::direct {
namespace {

/// Tap k takes output o to input o stride - pad + k dilation.
PoolVector<Phase> transposedPhases(const kernels::WindowAxis& axis) {
  const LongType common = std::gcd(axis.stride, axis.dilation);
  const LongType tapStep = axis.stride / common;

  PoolVector<Phase> phases;
  for (LongType tap = 0; tap < std::min(axis.kernel, tapStep); ++tap) {
    const LongType reach = axis.inputAt(0, tap);
    const LongType remainder = reach % axis.stride;
    const LongType target = remainder < 0 ? remainder + axis.stride : remainder;
    phases.push_back({.target = target,
                      .firstTap = tap,
                      .tapStep = tapStep,
                      .taps = divideRoundingUp(axis.kernel - tap, tapStep),
                      .origin = (target - reach) / axis.stride,
                      .originStep = -axis.dilation / common});
  }
  return phases;
}

}  // namespace

AxisPlan::AxisPlan(const kernels::WindowAxis& axis, Direction direction)
    : sources(axis.input),
      sourceStep(axis.stride),
      targets(axis.output),
      period(1),
      kernel(axis.kernel) {
  if (direction == Direction::Transposed) {
    std::swap(sources, targets);
    std::swap(sourceStep, period);
    phases = transposedPhases(axis);
  } else {
    phases.push_back({.target = 0,
                      .firstTap = 0,
                      .tapStep = 1,
                      .taps = axis.kernel,
                      .origin = -axis.pad,
                      .originStep = axis.dilation});
  }

  lowestOrigin = highestOrigin = phases[0].origin;
  for (const Phase& phase : phases) {
    lowestOrigin = std::min({lowestOrigin, phase.origin, phase.lastOrigin()});
    highestOrigin = std::max({highestOrigin, phase.origin, phase.lastOrigin()});
  }
}

Plan planOf(const kernels::Window& window, Direction direction) {
  const auto& [depth, height, width] = window.axes;
  return {AxisPlan(depth, direction), AxisPlan(height, direction), AxisPlan(width, direction)};
}

bool reachesEveryTarget(const Plan& plan) {
  return std::ranges::all_of(
      plan, [](const AxisPlan& axis) { return std::ssize(axis.phases) == axis.period; });
}

}  // namespace sd::blas::direct
