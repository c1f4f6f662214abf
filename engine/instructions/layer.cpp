#include "engine/instructions/layer.h"

#include "arrays/axis_order.h"
#include "kernels/moving/copy.h"

namespace sd::engine {

Dims Layer::Result::axisOrder() const {
  Dims order;
  for (int axis = 0; axis < dims.size(); ++axis) {
    if (axis != channelAxis) order.push_back(axis);
  }
  order.push_back(channelAxis);
  return order;
}

NDArray Layer::Result::allocate() const {
  if (channelAxis + 1 == dims.size()) return NDArray::uninitialized(Shape(FLOAT32, dims));
  return newArrayInOrder(FLOAT32, dims, axisOrder());
}

NDArray Layer::Result::converted(NDArray computed) const {
  if (type == FLOAT32) return computed;

  NDArray narrow = newArrayInOrder(type, dims, axisOrder());
  kernels::copy(computed, narrow);
  return narrow;
}

void Layer::run(Operands operands, Session& session) const {
  const Result result = resultFor(operands.inputs, session);
  NDArray y = result.allocate();
  if (!y.isEmpty()) compute(operands.inputs, y, blas::kNoEpilogue);
  operands.outputs[0] = result.converted(std::move(y));
}

}  // namespace sd::engine
