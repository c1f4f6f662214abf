// Parameters that are broadcast to a layer's result, and their gradients.
#pragma once

#include <string_view>

#include "kernels/reducing/reduce.h"
#include "ndops/op.h"

namespace sd::ops {

/// For a layer whose parameters or statistics may be wider than its input.
inline void allowAnyFloats(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_FLOATS})->setAllowedOutputTypes({ALL_FLOATS});
}

inline void requireParameterFor(std::string_view name, const NDArray& parameter, DimSpan dims) {
  const bool fits = !parameter.shape().isShapeless() && areBroadcastable(parameter.dims(), dims) &&
                    dims == broadcastDims(parameter.dims(), dims);
  require(fits, "{} of shape {} must broadcast to {}", name, parameter.dims(), dims);
}

/// Sums `terms` over the axes along which `gradient`'s parameter was stretched to them.
inline void sumForParameter(const NDArray& terms, const NDArray& gradient) {
  kernels::reduce(kernels::Fold::Sum, terms, kernels::stretchedAxes(gradient.dims(), terms.dims()),
                  gradient);
}

/// For a gradient op whose last input is grad: one like each other input, of at most `most`.
inline ShapeList* gradientShapes(Context& block, int most) {
  require(block.width() <= most + 1, "at most {} inputs are taken, got {}", most + 1,
          block.width());

  ShapeList* shapes = block.outputShapes();
  for (int k = 0; k < block.width() - 1; ++k) shapes->push_back(block.input(k).shape());
  return shapes;
}

}  // namespace sd::ops
