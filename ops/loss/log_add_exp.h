// Probabilities that are kept as their logarithms.
#pragma once

#include <cmath>
#include <limits>

namespace sd::ops {

inline constexpr double kLogZero = -std::numeric_limits<double>::infinity();

/// log(exp(a) + exp(b)).
inline double logAddExp(double a, double b) {
  if (a == kLogZero) return b;
  if (b == kLogZero) return a;
  return (a > b ? a : b) + std::log(1 + std::exp(-std::abs(a - b)));
}

}  // namespace sd::ops
