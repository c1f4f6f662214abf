// The two calls that make up an activation op and its gradient.
#pragma once

#include "kernels/elementwise/map.h"
#include "ndops/context.h"
#include "ndops/op_descriptor.h"
#include "ndops/status.h"

namespace sd::kernels {

/// Output 0 = kernel(input 0; constants).
inline Status mapInput(graph::Context& block, const MapKernel& kernel, Constants constants = {}) {
  map(kernel, {block.input(0)}, {block.output(0)}, constants);
  return Status::OK;
}

/// Output 0 = kernel(input 0, input 1; constants), where input 1 is the incoming gradient.
Status mapGradient(graph::Context& block, const MapKernel& kernel, Constants constants = {});

/// `g` under the dimensions of `x`. It has x's dtype, and as many elements or just one.
NDArray gradientFor(const NDArray& x, const NDArray& g);

/// The dtype rule of most ops: float inputs, and each output of its input's dtype.
inline void allowFloats(ops::OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_FLOATS})->setSameMode(true);
}

}  // namespace sd::kernels
