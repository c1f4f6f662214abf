#include "kernels/random/substream.h"

#include <cmath>
#include <limits>
#include <numbers>

namespace sd::kernels {
namespace {

/// ln P(k) for a large mean, by Stirling's series. Unlike the textbook form it does not cancel.
double logPoissonMass(double k, double mean) {
  if (k < 10) return k * std::log(mean) - mean - std::log(std::tgamma(k + 1));

  const double excess = k - mean;
  const double correction = (1.0 / 12 - 1 / (360 * k * k)) / k;
  return excess - k * std::log1p(excess / mean) - std::log(2 * std::numbers::pi * k) / 2 -
         correction;
}

}  // namespace

// Kinderman and Monahan's ratio of uniforms, with Leva's bounds that spare nearly every logarithm.
double Substream::normal() {
  for (;;) {
    const double u = uniform();
    const double v = 1.7156 * (uniform() - 0.5);
    const double x = u - 0.449871;
    const double y = std::abs(v) + 0.386595;
    const double form = x * x + y * (0.196 * y - 0.25472 * x);
    if (form < 0.27597 || (form <= 0.27846 && v * v <= -4 * u * u * std::log(u))) return v / u;
  }
}

// Marsaglia and Tsang's method.
double Substream::gamma(double shape) {
  if (!(shape >= 0)) return std::numeric_limits<double>::quiet_NaN();
  if (shape == 0 || std::isinf(shape)) return shape;

  const double boost = shape < 1 ? std::pow(uniform(), 1 / shape) : 1;
  const double centre = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
  const double spread = 1 / (3 * std::sqrt(centre));
  for (;;) {
    const double x = normal();
    const double root = 1 + spread * x;
    if (root <= 0) continue;

    const double cube = root * root * root;
    const double u = uniform();
    if (u < 1 - 0.0331 * x * x * x * x ||
        std::log(u) < x * x / 2 + centre * (1 - cube + std::log(cube))) {
      return centre * cube * boost;
    }
  }
}

// Hörmann's transformed rejection with squeeze.
double Substream::largePoisson(double mean) {
  const double b = 0.931 + 2.53 * std::sqrt(mean);
  const double a = -0.059 + 0.02483 * b;
  const double hatScale = 1.1239 + 1.1328 / (b - 3.4);
  const double squeeze = 0.9277 - 3.6224 / (b - 2);
  for (;;) {
    const double u = uniform() - 0.5;
    const double v = uniform();
    const double margin = 0.5 - std::abs(u);
    const double k = std::floor((2 * a / margin + b) * u + mean + 0.43);
    if (margin >= 0.07 && v <= squeeze) return k;
    if (k < 0 || (margin < 0.013 && v > margin)) continue;
    if (std::log(v * hatScale / (a / (margin * margin) + b)) <= logPoissonMass(k, mean)) return k;
  }
}

}  // namespace sd::kernels
