#include "ops/nn/channels.h"

#include "ops/common/checks.h"

namespace sd::ops {

Channels::Channels(const NDArray& x, DimSpan axes)
    : otherAxes_(AxisSet::of(axes, x.rankOf()).complement(x.rankOf())),
      dims_(reducedDims(x.dims(), otherAxes_, true)),
      soleAxis_(axes.size() == 1 ? normalizeAxis(axes[0], x.rankOf()) : -1) {
  require(axes.size() <= x.rankOf(), "the axes {} are too many for shape {}", axes, x.dims());
}

Channels Channels::firstOrLast(const NDArray& x, bool areFirst) {
  require(x.rankOf() > (areFirst ? 1 : 0), "x of shape {} has no {} for the channels", x.dims(),
          areFirst ? "axis 1" : "last axis");
  return {x, {areFirst ? 1 : -1}};
}

void Channels::check(std::string_view name, const NDArray& parameter) const {
  const DimSpan all = dims_;
  requireDims(name, parameter, soleAxis_ < 0 ? all : all.from(soleAxis_).first(1));
}

NDArray Channels::aligned(const NDArray& parameter) const {
  if (soleAxis_ < 0) return parameter.view();

  const Dims strides = Dims::filled(dims_.size(), parameter.strides()[0]);
  return parameter.view(Shape(parameter.dataType(), dims_, strides, 'c'));
}

}  // namespace sd::ops
