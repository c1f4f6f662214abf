// Probabilities that are kept as their logarithms.
#pragma once

#include <cmath>
#include <limits>

namespace sd::ops {

inline constexpr double kNoMass = -std::numeric_limits<double>::infinity();

inline double addMasses(double a, double b) {
  if (a == kNoMass) return b;
  if (b == kNoMass) return a;
  return (a > b ? a : b) + std::log(1 + std::exp(-std::abs(a - b)));
}

}  // namespace sd::ops
