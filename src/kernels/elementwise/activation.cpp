#include "kernels/elementwise/activation.h"

#include "ndops/views.h"

namespace sd::kernels {

Status mapGradient(graph::Context& block, const MapKernel& kernel, Constants constants) {
  const NDArray& x = block.input(0);
  map(kernel, {x, gradientFor(x, block.input(1))}, {block.output(0)}, constants);
  return Status::OK;
}

NDArray gradientFor(const NDArray& x, const NDArray& g) {
  require(g.dataType() == x.dataType(), "the gradient must be {} like x, got {}", x.dataType(),
          g.dataType());

  // As in libnd4j, a scalar takes the first of any number of gradients.
  if (x.shape().isScalarLike() && !g.isEmpty()) return g.view(x.shape().dense());
  return views::pairWith(g, x);
}

}  // namespace sd::kernels
