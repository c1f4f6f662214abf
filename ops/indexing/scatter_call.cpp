#include "ops/indexing/scatter_call.h"

namespace sd::ops::indexing {
namespace {

/// A row or a column of indices may stand for a vector of them.
bool countsAsVector(const NDArray& indices, const NDArray& x, const NDArray& updates) {
  return x.rankOf() > 1 && updates.rankOf() == x.rankOf() && indices.rankOf() == 2 &&
         indices.lengthOf() > 1 && (indices.sizeAt(0) == 1 || indices.sizeAt(1) == 1);
}

/// Checks the shapes of a call, and gives the axes of x that its indices run over.
kernels::IndexedAxes scatteredAxes(const Context& block, Addressing addressing) {
  const NDArray& x = block.input(0);
  const NDArray& indices = block.input(1);
  const NDArray& updates = block.input(2);

  if (addressing == Addressing::Coordinates) {
    require(!x.shape().isShapeless(), "x cannot be the rank-0 empty array");
    requireDims("updates", updates, dimsAtCoordinates(indices, x.dims()));
    return coordinateAxes(indices, x.dims());
  }

  require(x.rankOf() > 0, "x cannot be a scalar");
  if (!indices.isEmpty()) {
    const Dims leading =
        countsAsVector(indices, x, updates) ? Dims{indices.lengthOf()} : Dims(indices.dims());
    requireDims("updates", updates, kernels::withIndexedAxes(x.dims(), {}, leading));
  }
  return {};
}

PoolVector<LongType> scatteredIndices(const Context& block, Addressing addressing) {
  const DimSpan dims = block.input(0).dims();
  return addressing == Addressing::Index ? kernels::checkedIndices(block.input(1), dims, 0)
                                         : kernels::checkedCoordinates(block.input(1), dims);
}

}  // namespace

Status runScatter(Context& block, Addressing addressing, Combine combine) {
  const kernels::IndexedAxes axes = scatteredAxes(block, addressing);
  kernels::scatter({combine, axes, scatteredIndices(block, addressing), block.input(2)},
                   block.input(0), block.output(0));
  return Status::OK;
}

Status runScatterGradient(Context& block, Addressing addressing, Combine combine) {
  const kernels::IndexedAxes axes = scatteredAxes(block, addressing);
  kernels::scatterGradient({combine, axes, scatteredIndices(block, addressing), block.input(2)},
                           block.input(0), block.input(3), block.output(0), block.output(1));
  return Status::OK;
}

ShapeList* scatterGradientShapes(Context& block, Addressing addressing) {
  const NDArray& updates = block.input(2);
  scatteredAxes(block, addressing);
  require(addressing == Addressing::Coordinates || updates.isEmpty() || !block.input(1).isEmpty(),
          "without indices, updates must be empty, got shape {}", updates.dims());
  requireShapeOf("grad", block.input(3), block.input(0).shape());
  return block.outputShapes(block.input(0).shape(), updates.shape());
}

void allowScatterGradient(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_FLOATS})->setAllowedInputTypes(1, {ALL_INTS});
  op->setAllowedOutputTypes({ALL_FLOATS});
}

void describeScatter(OpDescription& op, const char* gradient, Combine combine) {
  op.input("x").input("indices").input("updates").output("y").gradient(gradient);
  describeScatterFlags(op, combine == Combine::Assign);
}

void describeScatterGradient(OpDescription& op, const char* summary, Combine combine) {
  op.summary(summary).input("x").input("indices").input("updates").input("grad");
  op.output("grad_x").output("grad_updates");
  describeScatterFlags(op, combine == Combine::Assign);
}

}  // namespace sd::ops::indexing
