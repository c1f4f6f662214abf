// How an axis of n samples is resampled to m: which samples each output reads, with what weights.
// As in TensorFlow, coordinates are worked out in float32, which decides ties.
#pragma once

#include <algorithm>
#include <limits>
#include <span>

#include "ndops/data_type.h"
#include "ndops/memory_pool.h"

namespace sd::kernels {

struct AxisTap {
  LongType source;
  float weight;
};

class AxisTaps {
 public:
  /// Nearest has one tap for each output and Linear two, in ascending order.
  enum class Kind { Nearest, Linear, Weighted };

  explicit AxisTaps(Kind kind) : kind_(kind), starts_(1) {}

  /// The same, with room for about so many outputs and taps.
  AxisTaps(Kind kind, LongType outputs, LongType taps) : AxisTaps(kind) {
    starts_.reserve(outputs + 1);
    taps_.reserve(taps);
  }

  /// Outputs are built in turn: some taps, and then endOutput().
  void add(LongType source, float weight) {
    taps_.push_back({source, weight});
    lowest_ = std::min(lowest_, source);
    highest_ = std::max(highest_, source);
  }
  void endOutput();

  /// The same, after scaling the output's weights to a sum of 1.
  void endNormalizedOutput();

  Kind kind() const { return kind_; }
  LongType outputs() const { return std::ssize(starts_) - 1; }
  const AxisTap* data() const { return taps_.data(); }

  /// Each output's taps. An inner loop can keep a copy of this in registers.
  struct View {
    std::span<const AxisTap> operator[](LongType output) const {
      return {taps + starts[output], taps + starts[output + 1]};
    }

    const AxisTap* taps;
    const LongType* starts;
  };

  View view() const { return {data(), starts_.data()}; }
  std::span<const AxisTap> operator[](LongType output) const { return view()[output]; }

  /// The most taps of any output.
  LongType widest() const { return widest_; }

  /// Every tap reads one of these sources.
  LongType firstSource() const { return taps_.empty() ? 0 : lowest_; }
  LongType sourceCount() const { return taps_.empty() ? 0 : highest_ - lowest_ + 1; }

  /// The adjoint, whose outputs are those sources.
  AxisTaps transposed() const;

 private:
  Kind kind_;
  PoolVector<AxisTap> taps_;
  PoolVector<LongType> starts_;
  LongType widest_ = 0;
  LongType lowest_ = std::numeric_limits<LongType>::max();
  LongType highest_ = 0;
};

/// The numbers are those of image_resize's arguments.
enum class Coordinates { Asymmetric, HalfPixel, PixelCentre };
enum class Rounding { Floor, HalfDown, HalfUp, Ceiling };

/// Where the outputs of an axis lie among its samples. Both counts are positive.
struct AxisScale {
  float step() const;
  float coordinate(LongType output) const;

  LongType samples;
  LongType outputs;
  Coordinates coordinates = Coordinates::Asymmetric;
  bool alignCorners = false;
};

/// Both append an output at the coordinate `x`, among `samples`.
void addNearest(AxisTaps& taps, float x, LongType samples, Rounding rounding);
void addLinear(AxisTaps& taps, float x, LongType samples);

AxisTaps nearestTaps(const AxisScale& axis, Rounding rounding);
AxisTaps linearTaps(const AxisScale& axis);

/// Keys's kernel. Samples beyond the ends are left out if `excludeOutside`, and else repeat them.
AxisTaps cubicTaps(const AxisScale& axis, float coefficient, bool excludeOutside);

/// The mean over the interval that each output covers.
AxisTaps areaTaps(const AxisScale& axis);

enum class Filter { Triangle, Keys, Gaussian, Lanczos3, Lanczos5, Mitchell };

/// At the distance `t` from its centre.
double filterWeight(double t, Filter filter, double keysCoefficient);

/// With half-pixel coordinates. `antialias` widens the filter when the axis shrinks.
AxisTaps filterTaps(const AxisScale& axis, Filter filter, float keysCoefficient, bool antialias);

}  // namespace sd::kernels
