// The three channels of the colour ops, along the axis that integer argument 0 names.
#pragma once

#include "kernels/map.h"
#include "ndops/op.h"

namespace sd::ops {

inline int channelAxis(const Context& block) {
  const NDArray& images = block.input(0);
  require(images.rankOf() > 0, "images must have a channel axis, got a scalar");

  const int axis = normalizeAxis(block.intArg(0, -1), images.rankOf());
  require(images.sizeAt(axis) == 3, "images must have 3 channels along axis {}, got shape {}", axis,
          images.dims());
  return axis;
}

struct Channels {
  Channels(const NDArray& images, int axis)
      : first(views::pick(images, axis, 0)),
        second(views::pick(images, axis, 1)),
        third(views::pick(images, axis, 2)) {}

  NDArray first;
  NDArray second;
  NDArray third;
};

/// Puts each pixel of `pixels`, which is shaped like input 0, through `formula` into output 0.
inline Status mapPixels(Context& block, const kernels::MapKernel& formula, const NDArray& pixels,
                        kernels::Constants constants = {}) {
  if (pixels.isEmpty()) return Status::OK;

  const int axis = channelAxis(block);
  const Channels in(pixels, axis);
  const Channels out(block.output(0), axis);
  kernels::map(formula, {in.first, in.second, in.third}, {out.first, out.second, out.third},
               constants, block.output(0).dataType());
  return Status::OK;
}

}  // namespace sd::ops
