// libnd4j's numbered conditions, which test a value v against c.
#pragma once

#include "ndops/error.h"
#include "simd/map_kernel.h"

namespace sd::formula {

enum class Condition {
  Near,  // |v - c| <= epsilon
  Far,   // |v - c| > epsilon
  Less,
  Greater,
  LessOrEqual,
  GreaterOrEqual,
  MagnitudeLess,
  MagnitudeGreater,
  Infinite,
  Nan,
  Equal,
  NotEqual,
  MagnitudeGreaterOrEqual,
  MagnitudeLessOrEqual,
  Finite,
  NotFinite,
};

/// The constant `mode` for a condition.
constexpr double modeOf(Condition condition) {
  return static_cast<int>(condition);
}

/// `mode` itself. Throws unless it is the number of a Condition.
inline double checkedMode(double mode) {
  const bool isInRange = mode >= 0 && mode <= modeOf(Condition::NotFinite);
  require(isInRange && mode == static_cast<int>(mode),
          "a condition's mode must be an integer in [0, 15], got {}", mode);
  return mode;
}

extern const kernels::MapKernel meetsCondition;  // v, c; epsilon, mode

}  // namespace sd::formula
