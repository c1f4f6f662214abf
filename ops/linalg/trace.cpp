#include <algorithm>

#include "kernels/activation.h"
#include "kernels/reduce.h"
#include "ndops/op.h"

namespace sd::ops {

CUSTOM_OP_IMPL(trace, 1, 1, false, 0, 0) {
  const NDArray& x = block.input(0);
  const int batchRank = x.rankOf() - 2;

  Dims dims = x.dims().first(batchRank);
  Dims strides = x.strides().first(batchRank);
  dims.push_back(std::min(x.sizeAt(-2), x.sizeAt(-1)));
  strides.push_back(x.strideAt(-2) + x.strideAt(-1));

  const NDArray diagonals = x.view(Shape(x.dataType(), dims, strides, 'c'));
  kernels::reduce(kernels::Fold::Sum, diagonals, AxisSet::of({-1}, dims.size()), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(trace) {
  const NDArray& x = block.input(0);
  require(x.rankOf() >= 2, "x must have rank 2 or more, got shape {}", x.dims());
  return block.outputShapes(Shape(x.dataType(), x.dims().first(x.rankOf() - 2), x.ordering()));
}

DECLARE_TYPES(trace) {
  kernels::allowFloats(getOpDescriptor());
}

DESCRIBE_OP(trace) {
  op.summary("The sum of each matrix's main diagonal.").input("x").output("y");
}

}  // namespace sd::ops
