#include "ndops/numbered_ops.h"

#include "formulas/activations.h"
#include "kernels/map.h"
#include "ndops/views.h"

namespace sd::numbered {

void applyTransform(TransformOp op, const NDArray& x, const NDArray& z, Extras /*extras*/) {
  if (op == TransformOp(transform::Identity)) return z.assign(x);

  require(op == TransformOp(transform::SELU), "there is no such transform");
  kernels::map(formula::selu, {views::pairWith(x, z)}, {z});
}

}  // namespace sd::numbered
