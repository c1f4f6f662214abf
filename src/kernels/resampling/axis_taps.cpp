#include "kernels/resampling/axis_taps.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

namespace sd::kernels {
namespace {

LongType clampedSample(double position, LongType samples) {
  return std::clamp<LongType>(convertElement<LongType>(position), 0, samples - 1);
}

double rounded(double x, Rounding rounding) {
  switch (rounding) {
    case Rounding::HalfDown: return std::ceil(x - 0.5);
    case Rounding::HalfUp: return std::floor(x + 0.5);
    case Rounding::Ceiling: return std::ceil(x);
    default: return std::floor(x);
  }
}

double keys(double t, double a) {
  if (t < 1) return ((a + 2) * t - (a + 3)) * t * t + 1;
  return t < 2 ? (((t - 5) * t + 8) * t - 4) * a : 0;
}

double lanczos(double t, double radius) {
  if (t <= 0.001) return 1;

  const double angle = std::numbers::pi * t;
  return t <= radius ? radius * std::sin(angle) * std::sin(angle / radius) / (angle * angle) : 0;
}

double mitchell(double t) {
  if (t < 1) return (7.0 / 6 * t - 2) * t * t + 8.0 / 9;
  return t < 2 ? ((-7.0 / 18 * t + 2) * t - 10.0 / 3) * t + 16.0 / 9 : 0;
}

float radiusOf(Filter filter) {
  switch (filter) {
    case Filter::Triangle: return 1;
    case Filter::Gaussian: return 1.5;
    case Filter::Lanczos3: return 3;
    case Filter::Lanczos5: return 5;
    default: return 2;
  }
}

}  // namespace

double filterWeight(double t, Filter filter, double keysCoefficient) {
  switch (filter) {
    case Filter::Triangle: return std::max(1 - t, 0.0);
    case Filter::Keys: return keys(t, keysCoefficient);
    case Filter::Gaussian: return t < radiusOf(filter) ? std::exp(-2 * t * t) : 0;
    case Filter::Mitchell: return mitchell(t);
    default: return lanczos(t, radiusOf(filter));
  }
}

void AxisTaps::endOutput() {
  widest_ = std::max<LongType>(widest_, std::ssize(taps_) - starts_.back());
  starts_.push_back(std::ssize(taps_));
}

void AxisTaps::endNormalizedOutput() {
  const std::span<AxisTap> latest = std::span(taps_).subspan(starts_.back());

  double sum = 0;
  for (const AxisTap& tap : latest) sum += tap.weight;
  if (sum != 1 && std::abs(sum) >= 1000 * std::numeric_limits<float>::min()) {
    for (AxisTap& tap : latest) tap.weight = static_cast<float>(tap.weight / sum);
  }
  endOutput();
}

AxisTaps AxisTaps::transposed() const {
  AxisTaps result(Kind::Weighted);
  result.taps_.resize(taps_.size());
  result.starts_.resize(sourceCount() + 1);
  result.lowest_ = 0;
  result.highest_ = outputs() - 1;

  // A counting sort by source, which fills each run from its end.
  for (const AxisTap& tap : taps_) ++result.starts_[tap.source - lowest_];
  result.widest_ = *std::ranges::max_element(result.starts_);
  std::partial_sum(result.starts_.begin(), result.starts_.end(), result.starts_.begin());
  for (LongType output = 0; output < outputs(); ++output) {
    for (const AxisTap& tap : (*this)[output]) {
      result.taps_[--result.starts_[tap.source - lowest_]] = {output, tap.weight};
    }
  }
  return result;
}

float AxisScale::step() const {
  const LongType ends = alignCorners && outputs > 1 ? 1 : 0;
  return static_cast<float>(samples - ends) / static_cast<float>(outputs - ends);
}

float AxisScale::coordinate(LongType output) const {
  const auto position = static_cast<float>(output);
  switch (coordinates) {
    case Coordinates::HalfPixel: return (position + 0.5F) * step() - 0.5F;
    case Coordinates::PixelCentre: return (position + 0.5F) * step();
    default: return position * step();
  }
}

void addNearest(AxisTaps& taps, float x, LongType samples, Rounding rounding) {
  taps.add(clampedSample(rounded(x, rounding), samples), 1);
  taps.endOutput();
}

void addLinear(AxisTaps& taps, float x, LongType samples) {
  const float fraction = x - std::floor(x);
  taps.add(clampedSample(std::floor(x), samples), 1 - fraction);
  taps.add(clampedSample(std::ceil(x), samples), fraction);
  taps.endOutput();
}

AxisTaps nearestTaps(const AxisScale& axis, Rounding rounding) {
  AxisTaps taps(AxisTaps::Kind::Nearest, axis.outputs, axis.outputs);
  for (LongType k = 0; k < axis.outputs; ++k) {
    addNearest(taps, axis.coordinate(k), axis.samples, rounding);
  }
  return taps;
}

AxisTaps linearTaps(const AxisScale& axis) {
  AxisTaps taps(AxisTaps::Kind::Linear, axis.outputs, 2 * axis.outputs);
  for (LongType k = 0; k < axis.outputs; ++k) addLinear(taps, axis.coordinate(k), axis.samples);
  return taps;
}

AxisTaps cubicTaps(const AxisScale& axis, float coefficient, bool excludeOutside) {
  // TensorFlow reads the weights from a table of this many steps.
  constexpr double kSteps = 1024;

  AxisTaps taps(AxisTaps::Kind::Weighted, axis.outputs, 4 * axis.outputs);
  for (LongType k = 0; k < axis.outputs; ++k) {
    const double x = axis.coordinate(k);
    const double whole = std::floor(x);
    const double fraction = rounded(kSteps * (x - whole), Rounding::HalfUp) / kSteps;

    for (int offset = -1; offset <= 2; ++offset) {
      const LongType position = static_cast<LongType>(whole) + offset;
      const LongType source = std::clamp<LongType>(position, 0, axis.samples - 1);
      if (excludeOutside && source != position) continue;

      taps.add(source, static_cast<float>(keys(std::abs(offset - fraction), coefficient)));
    }
    taps.endNormalizedOutput();
  }
  return taps;
}

AxisTaps areaTaps(const AxisScale& axis) {
  AxisTaps taps(AxisTaps::Kind::Weighted, axis.outputs, axis.samples + axis.outputs);
  for (LongType k = 0; k < axis.outputs; ++k) {
    const double begin = static_cast<float>(k) * axis.step();
    const double end = static_cast<float>(k + 1) * axis.step();
    if (begin == end) taps.add(clampedSample(begin, axis.samples), 1);

    for (auto sample = static_cast<LongType>(begin); static_cast<double>(sample) < end; ++sample) {
      const auto position = static_cast<double>(sample);
      const double overlap = std::min(position + 1, end) - std::max(position, begin);
      taps.add(clampedSample(position, axis.samples), static_cast<float>(overlap));
    }
    taps.endNormalizedOutput();
  }
  return taps;
}

AxisTaps filterTaps(const AxisScale& axis, Filter filter, float keysCoefficient, bool antialias) {
  const float step = 1 / (static_cast<float>(axis.outputs) / static_cast<float>(axis.samples));
  const float stretch = antialias ? std::max(step, 1.0F) : 1;
  const float reach = radiusOf(filter) * stretch;

  AxisTaps taps(AxisTaps::Kind::Weighted);
  for (LongType k = 0; k < axis.outputs; ++k) {
    const float centre = (static_cast<float>(k) + 0.5F) * step;
    const LongType first = clampedSample(std::ceil(centre - reach - 0.5F), axis.samples);
    const LongType last = clampedSample(std::floor(centre + reach - 0.5F), axis.samples);
    for (LongType source = first; source <= last; ++source) {
      const float distance = std::abs(static_cast<float>(source) + 0.5F - centre) / stretch;
      taps.add(source, static_cast<float>(filterWeight(distance, filter, keysCoefficient)));
    }
    taps.endNormalizedOutput();
  }
  return taps;
}

}  // namespace sd::kernels
