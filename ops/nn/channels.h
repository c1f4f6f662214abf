#pragma once

#include <string_view>

#include "ndops/op.h"
#include "ops/common/checks.h"

namespace sd::ops {

/// The axes of an array along which a layer's parameters vary. For one axis a parameter is a
/// vector; for several it has the array's rank, with size 1 on the other axes.
class Channels {
 public:
  Channels(const NDArray& x, DimSpan axes)
      : otherAxes_(AxisSet::of(axes, x.rankOf()).complement(x.rankOf())),
        dims_(reducedDims(x.dims(), otherAxes_, true)),
        soleAxis_(axes.size() == 1 ? normalizeAxis(axes[0], x.rankOf()) : -1) {
    require(axes.size() <= x.rankOf(), "the axes {} are too many for shape {}", axes, x.dims());
  }

  /// Axis 1, or else the last.
  static Channels firstOrLast(const NDArray& x, bool areFirst) {
    require(x.rankOf() > (areFirst ? 1 : 0), "x of shape {} has no {} for the channels", x.dims(),
            areFirst ? "axis 1" : "last axis");
    return {x, {areFirst ? 1 : -1}};
  }

  /// Throws unless `parameter` has one value for each channel.
  void check(std::string_view name, const NDArray& parameter) const {
    const DimSpan all = dims_;
    requireDims(name, parameter, soleAxis_ < 0 ? all : all.from(soleAxis_).first(1));
  }

  /// A view of such a parameter that broadcasts to the array.
  NDArray aligned(const NDArray& parameter) const {
    if (soleAxis_ < 0) return parameter.view();

    const Dims strides = Dims::filled(dims_.size(), parameter.strides()[0]);
    return parameter.view(Shape(parameter.dataType(), dims_, strides, 'c'));
  }

  /// The axes that the elements of one channel span.
  AxisSet otherAxes() const { return otherAxes_; }

 private:
  AxisSet otherAxes_;
  Dims dims_;

  /// -1 if there are several.
  int soleAxis_;
};

}  // namespace sd::ops
