// The dialect's members of NDArray that run numbered ops element by element.
#include "array/DataTypeUtils.h"
#include "array/NDArray.h"
#include "arrays/broadcast_shape.h"
#include "dialect/axis_list.h"

namespace sd {
namespace {

template <class Class, class Op>
bool isA(const Op& op) {
  return std::holds_alternative<Class>(op);
}

DataType resultType(TransformOp op, DataType input) {
  if (isA<transform::FloatOps>(op)) return DataTypeUtils::pickFloatingType(input);
  return isA<transform::BoolOps>(op) ? BOOL : input;
}

}  // namespace

void NDArray::applyTransform(TransformOp op, const NDArray& target, ExtraArguments* extras) const {
  numbered::applyTransform(op, *this, target, extras);
}

NDArray NDArray::transform(TransformOp op, ExtraArguments* extras) const {
  NDArray result = uninitialized(shape_.dense(resultType(op, dataType())));
  applyTransform(op, result, extras);
  return result;
}

void NDArray::applyScalarArr(ScalarOp op, const NDArray& value, const NDArray& target,
                             ExtraArguments* extras) const {
  require(value.lengthOf() == 1, "the scalar must have one element, got shape {}", value.dims());
  numbered::applyScalar(op, *this, value, target, extras);
}

void NDArray::applyPairwiseTransform(PairwiseOp op, const NDArray& other,
                                     ExtraArguments* extras) const {
  applyPairwiseTransform(op, other, *this, extras);
}

void NDArray::applyPairwiseTransform(PairwiseOp op, const NDArray& other, const NDArray& target,
                                     ExtraArguments* extras) const {
  numbered::applyPairwise(op, *this, other, target, extras);
}

void NDArray::applyBroadcast(BroadcastOp op, const Axes& axes, const NDArray& other,
                             const NDArray& target, ExtraArguments* extras) const {
  numbered::applyAlongAxes(op, *this, other, target, axesOf(*this, axes), extras);
}

NDArray NDArray::applyTrueBroadcast(const BroadcastOpsTuple& op, const NDArray& other) const {
  const DataType type = isA<broadcast::BoolOps>(op.op) ? BOOL : dataType();
  NDArray result = uninitialized(broadcastShape(shape_, other.shape_, type));
  applyTrueBroadcast(op, other, result);
  return result;
}

void NDArray::applyTrueBroadcast(const BroadcastOpsTuple& op, const NDArray& other,
                                 const NDArray& target, bool /*checkTargetShape*/,
                                 ExtraArguments* extras) const {
  if (target.isEmpty() && (isEmpty() || other.isEmpty())) return;
  numbered::applyBroadcast(op.op, *this, other, target, extras);
}

}  // namespace sd
