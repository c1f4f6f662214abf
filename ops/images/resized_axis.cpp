#include "ops/images/resized_axis.h"

#include <cmath>

namespace sd::ops {
namespace {

kernels::Rounding nearestRounding(Interpolation::Rounding rounding, double scale) {
  switch (rounding) {
    case Interpolation::Rounding::HalfDown: return kernels::Rounding::HalfDown;
    case Interpolation::Rounding::HalfUp: return kernels::Rounding::HalfUp;
    case Interpolation::Rounding::Floor: return kernels::Rounding::Floor;
    case Interpolation::Rounding::Ceiling: return kernels::Rounding::Ceiling;
    default: return scale < 1 ? kernels::Rounding::Ceiling : kernels::Rounding::Floor;
  }
}

/// Unlike kernels::addLinear, it keeps the digits of a coordinate far along a signal.
void addLinearTaps(kernels::AxisTaps& taps, double x, LongType samples) {
  const double inside = std::clamp(x, 0.0, static_cast<double>(samples - 1));
  const auto fraction = static_cast<float>(inside - std::floor(inside));
  taps.add(static_cast<LongType>(inside), 1 - fraction);
  taps.add(static_cast<LongType>(std::ceil(inside)), fraction);
  taps.endOutput();
}

void addFilterTaps(kernels::AxisTaps& taps, const Interpolation& interpolation, double x,
                   const ResizedAxis& axis) {
  const bool isCubic = interpolation.mode == Interpolation::Mode::Cubic;
  const kernels::Filter filter = isCubic ? kernels::Filter::Keys : kernels::Filter::Triangle;
  const double narrowing = interpolation.antialiases ? std::min(axis.scale, 1.0) : 1;
  const double reach = (isCubic ? 2 : 1) / narrowing;
  const auto last = static_cast<LongType>(std::ceil(x + reach)) - 1;

  for (auto position = static_cast<LongType>(std::floor(x - reach)) + 1; position <= last;
       ++position) {
    const LongType source = std::clamp<LongType>(position, 0, axis.samples - 1);
    if (interpolation.excludesOutside && source != position) continue;

    const double distance = std::abs(static_cast<double>(position) - x) * narrowing;
    taps.add(source, static_cast<float>(
                         kernels::filterWeight(distance, filter, interpolation.cubicCoefficient)));
  }
  taps.endNormalizedOutput();
}

}  // namespace

double ResizedAxis::coordinate(Interpolation::Coordinates coordinates, LongType output) const {
  using Coordinates = Interpolation::Coordinates;
  const auto position = static_cast<double>(output);
  const auto lastSample = static_cast<double>(samples - 1);
  const auto lastOutput = static_cast<double>(outputs - 1);

  switch (coordinates) {
    case Coordinates::HalfPixel: return (position + 0.5) / scale - 0.5;
    case Coordinates::HalfPixelSymmetric:
      return lastSample / 2 + (position - lastOutput / 2) / scale;
    case Coordinates::PytorchHalfPixel: return outputs > 1 ? (position + 0.5) / scale - 0.5 : 0;
    case Coordinates::AlignCorners: return outputs > 1 ? position * lastSample / lastOutput : 0;
    case Coordinates::Asymmetric: return position / scale;
    case Coordinates::PixelCentre: return (position + 0.5) / scale;
    default: return std::lerp(start, end, outputs > 1 ? position / lastOutput : 0.5) * lastSample;
  }
}

kernels::AxisTaps ResizedAxis::taps(const Interpolation& interpolation) const {
  using Kind = kernels::AxisTaps::Kind;
  Kind kind = Kind::Weighted;
  if (interpolation.mode == Interpolation::Mode::Nearest) kind = Kind::Nearest;
  if (interpolation.mode == Interpolation::Mode::Linear && !interpolation.antialiases) {
    kind = Kind::Linear;
  }

  kernels::AxisTaps result(kind, outputs, outputs * (kind == Kind::Nearest ? 1 : 2));
  for (LongType k = 0; k < outputs; ++k) {
    // Only a crop reaches further out, and those outputs are replaced.
    const double x = std::clamp(
        isUnchanged() ? static_cast<double>(k) : coordinate(interpolation.coordinates, k), -1.0,
        static_cast<double>(samples));

    if (kind == Kind::Nearest) {
      kernels::addNearest(result, static_cast<float>(x), samples,
                          nearestRounding(interpolation.rounding, scale));
    } else if (kind == Kind::Linear) {
      addLinearTaps(result, x, samples);
    } else {
      addFilterTaps(result, interpolation, x, *this);
    }
  }
  return result;
}

}  // namespace sd::ops
