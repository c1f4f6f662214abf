// The members of NDArray that run libnd4j's numbered ops.
#include "formulas/activations.h"
#include "kernels/map.h"
#include "ndops/ndarray.h"
#include "ndops/views.h"

namespace sd {

void NDArray::applyTransform(transform::SameOps op, const NDArray& target) const {
  require(op == transform::Identity, "there is no same-type transform {}", static_cast<int>(op));
  target.assign(*this);
}

void NDArray::applyTransform(transform::StrictOps op, const NDArray& target) const {
  require(op == transform::SELU, "there is no strict transform {}", static_cast<int>(op));
  kernels::map(formula::selu, {views::pairWith(*this, target)}, {target});
}

}  // namespace sd
