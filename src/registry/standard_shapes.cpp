#include "registry/standard_shapes.h"

#include <limits>

#include "arrays/broadcast_shape.h"
#include "kernels/moving/dense.h"

namespace sd::ops {
namespace {

Shape reductionShape(const Shape& x, Context& block) {
  Dims axes = block.width() > 1 ? kernels::readDims(block.input(1)) : Dims(block.intArgs());
  if (block.width() <= 1 && axes.empty()) {
    for (const int axis : *block.getAxis()) axes.push_back(axis);
  }

  if (axes.empty() || (axes.size() == 1 && axes[0] == std::numeric_limits<int>::max())) {
    return Shape::scalar(block.dataType());
  }
  return {x.dataType(), reducedDims(x.dims(), AxisSet::of(axes, x.rank()), false)};
}

}  // namespace

ShapeList* standardShapes(const OpDescriptor& op, const ShapeList& inputs, Context& block) {
  const auto input = [&](int index) -> const Shape& {
    require(index < inputs.size(), "input {} is missing", index);
    return inputs.shape(index);
  };

  ShapeList* shapes = block.outputShapes();
  const int declared = op.getNumberOfOutputs();
  switch (op.kind()) {
    case OpKind::Configurable:
      for (int k = 0; k < (declared < 1 ? inputs.size() : declared); ++k) shapes->borrow(input(k));
      break;

    case OpKind::Divergent:
      for (int k = 0; k < declared; ++k) shapes->borrow(input(0));
      break;

    case OpKind::Broadcastable:
    case OpKind::BroadcastableBool: {
      const bool isTest =
          op.kind() == OpKind::BroadcastableBool || op.outputTypes(0) == TypeSet{BOOL};
      if (!isTest && input(0).hasSameDims(input(1))) {
        shapes->borrow(input(0));
      } else {
        shapes->push_back(broadcastShape(input(0), input(1), isTest ? BOOL : input(0).dataType()));
      }
      break;
    }

    case OpKind::Boolean: shapes->push_back(Shape::scalar(BOOL)); break;
    case OpKind::List: shapes->push_back(Shape(FLOAT32, {1, 1})); break;
    case OpKind::Reduction: shapes->push_back(reductionShape(input(0), block)); break;
    case OpKind::Custom:
    case OpKind::Logic: break;
  }
  return shapes;
}

}  // namespace sd::ops
