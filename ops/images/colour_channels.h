// The three channels of the colour ops, along the axis that integer argument 0 names.
#pragma once

#include "kernels/elementwise/map_pixels.h"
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

/// Puts each pixel of input 0 through `formula` into output 0.
inline Status mapPixels(Context& block, const kernels::MapKernel& formula,
                        kernels::Constants constants = {}) {
  if (block.input(0).isEmpty()) return Status::OK;

  kernels::mapPixels(formula, block.input(0), channelAxis(block), block.output(0), constants);
  return Status::OK;
}

/// Multiplies each of `pixels`, which are shaped like input 0, by `matrix` into output 0.
inline Status mixPixels(Context& block, kernels::Constants matrix, const NDArray& pixels) {
  if (pixels.isEmpty()) return Status::OK;

  kernels::mixPixels(matrix, pixels, channelAxis(block), block.output(0));
  return Status::OK;
}

}  // namespace sd::ops
