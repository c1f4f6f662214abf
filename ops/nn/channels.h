#pragma once

#include <string_view>

#include "ndops/op.h"

namespace sd::ops {

/// The axes of an array along which a layer's parameters vary. For one axis a parameter is a
/// vector; for several it has the array's rank, with size 1 on the other axes.
class Channels {
 public:
  Channels(const NDArray& x, DimSpan axes);

  /// Axis 1, or else the last.
  static Channels firstOrLast(const NDArray& x, bool areFirst);

  /// Throws unless `parameter` has one value for each channel.
  void check(std::string_view name, const NDArray& parameter) const;

  /// A view of such a parameter that broadcasts to the array.
  NDArray aligned(const NDArray& parameter) const;

  /// The axes that the elements of one channel span.
  AxisSet otherAxes() const { return otherAxes_; }

 private:
  AxisSet otherAxes_;
  Dims dims_;

  /// -1 if there are several.
  int soleAxis_;
};

}  // namespace sd::ops
