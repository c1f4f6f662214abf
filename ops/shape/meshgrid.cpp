#include "ops/common/checks.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"
#include "ops/shape/repetition.h"

namespace sd::ops {
namespace {

class Meshgrid {
 public:
  Meshgrid(const Context& block, int count) : swapsFirstTwo_(count > 1 && block.intArg(0, 1) != 0) {
    for (int axis = 0; axis < count; ++axis) {
      const NDArray& x = block.input(partnerOf(axis));
      requireOneType(block.input(0), x);
      dims_.push_back(x.lengthOf());
    }
  }

  DimSpan dims() const { return dims_; }

  shapes::Repetition repetitionOf(int input) const {
    shapes::Repetition repetition;
    for (int axis = 0; axis < dims_.size(); ++axis) {
      if (axis == partnerOf(input)) {
        repetition.addOriginalAxis(dims_[axis]);
      } else {
        repetition.addCopiesAxis(dims_[axis]);
      }
    }
    return repetition;
  }

 private:
  /// Maps an input to its axis, and an axis to its input.
  int partnerOf(int index) const { return swapsFirstTwo_ && index < 2 ? 1 - index : index; }

  bool swapsFirstTwo_;
  Dims dims_;
};

}  // namespace

CUSTOM_OP_IMPL(meshgrid, -1, -1, false, 0, 0) {
  const Meshgrid grid(block, block.width());
  for (int k = 0; k < block.width(); ++k) {
    grid.repetitionOf(k).spread(block.input(k), block.output(k));
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(meshgrid) {
  const Meshgrid grid(block, block.width());
  const Shape shape = shapes::shapeLike(block.input(0), grid.dims());
  return shapes::repeatedShapes(block, shape, block.width());
}

DECLARE_TYPES(meshgrid) {
  shapes::allowCopyTypes(getOpDescriptor());
}

DESCRIBE_OP(meshgrid) {
  op.summary("Coordinate grids from vectors, as numpy.meshgrid.").gradient("meshgrid_bp");
  op.inputs("x").outputs("y").shaped("the lengths of the inputs");
  op.intArg("cartesian", 1).about("1 swaps the first two axes ('xy'), 0 does not ('ij')");
}

CUSTOM_OP_IMPL(meshgrid_bp, -1, -1, false, 0, 0) {
  const int count = block.width() / 2;
  const Meshgrid grid(block, count);
  for (int k = 0; k < count; ++k) {
    grid.repetitionOf(k).collect(block.input(count + k), block.output(k));
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(meshgrid_bp) {
  require(block.width() % 2 == 0, "each x needs a gradient, got {} inputs", block.width());

  const int count = block.width() / 2;
  const Meshgrid grid(block, count);
  for (int k = 0; k < count; ++k) shapes::gradientOf(grid.dims(), block.input(count + k));
  return shapes::shapesOfInputs(block, count);
}

DECLARE_TYPES(meshgrid_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(meshgrid_bp) {
  op.summary("The gradient of meshgrid: each grid's gradient summed over the other axes.");
  op.inputs("x").inputs("grad_y").outputs("grad_x");
  op.intArg("cartesian", 1).about("as for meshgrid");
}

}  // namespace sd::ops
