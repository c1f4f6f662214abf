// Where the outputs of the op `interpolate` lie along one axis, and which samples they read.
#pragma once

#include "kernels/resampling/axis_taps.h"

namespace sd::ops {

/// The numbers of the enums are those of the op's arguments.
struct Interpolation {
  enum class Mode { Nearest, Linear, Cubic };
  enum class Coordinates {
    HalfPixel,
    HalfPixelSymmetric,
    PytorchHalfPixel,
    AlignCorners,
    Asymmetric,
    PixelCentre,
    Crop,
  };
  enum class Rounding { HalfDown, HalfUp, Floor, Ceiling, CeilingIfShrinking };

  Mode mode;
  Coordinates coordinates;
  Rounding rounding;
  double cubicCoefficient;
  bool antialiases;
  bool excludesOutside;
};

struct ResizedAxis {
  bool isUnchanged() const { return outputs == samples && scale == 1 && start == 0 && end == 1; }

  // For an axis that has both samples and outputs.
  double coordinate(Interpolation::Coordinates coordinates, LongType output) const;
  kernels::AxisTaps taps(const Interpolation& interpolation) const;

  LongType samples = 1;
  LongType outputs = 1;

  /// It may differ from outputs / samples, since the outputs are rounded.
  double scale = 1;

  // The region that is cropped, as shares of the axis.
  double start = 0;
  double end = 1;
};

}  // namespace sd::ops
