// For the ops whose output has the elements of input 0, in row-major order, under other dimensions.
#pragma once

#include "ops/shape/outputs.h"

namespace sd::ops::shapes {

using DimsFunction = Dims (*)(const Context& block);

/// The view form of such an op.
template <DimsFunction OutputDims>
std::optional<NDArray> reshapedView(const Context& block, int /*output*/) {
  return views::tryReshape(block.input(0), OutputDims(block));
}

}  // namespace sd::ops::shapes
