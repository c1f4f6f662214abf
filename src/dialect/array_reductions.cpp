// The dialect's members of NDArray that run numbered reductions.
#include "array/DataTypeUtils.h"
#include "dialect/axis_list.h"
#include "ndops/numbered_ops.h"

namespace sd {
namespace {

NDArray resultOf(const NDArray& array, AxisSet axes, DataType type, bool keepDims = false) {
  return NDArray::uninitialized(Shape(type, reducedDims(array.dims(), axes, keepDims)));
}

DataType resultTypeOf(ReduceOp op, const NDArray& array) {
  if (std::holds_alternative<reduce::SameOps>(op)) return array.dataType();
  if (std::holds_alternative<reduce::FloatOps>(op))
    return DataTypeUtils::pickFloatingType(array.dataType());
  return std::holds_alternative<reduce::BoolOps>(op) ? BOOL : INT64;
}

}  // namespace

NDArray NDArray::reduceNumber(ReduceOp op, ExtraArguments* extras) const {
  NDArray result = uninitialized(Shape::scalar(resultTypeOf(op, *this)));
  numbered::applyReduce(op, *this, result, AxisSet::all(rankOf()), extras);
  return result;
}

NDArray NDArray::reduceAlongDimension(ReduceOp op, const Axes& axes, bool keepDims) const {
  NDArray result = resultOf(*this, axesOf(*this, axes), resultTypeOf(op, *this), keepDims);
  reduceAlongDimension(op, result, axes);
  return result;
}

void NDArray::reduceAlongDimension(ReduceOp op, const NDArray& target, const Axes& axes,
                                   bool /*keepDims*/) const {
  numbered::applyReduce(op, *this, target, axesOf(*this, axes));
}

NDArray NDArray::applyIndexReduce(indexreduce::Ops op, const Axes& axes,
                                  ExtraArguments* extras) const {
  const AxisSet reduced = axesOf(*this, axes);
  NDArray result = resultOf(*this, reduced, INT64);
  numbered::applyIndexReduce(op, *this, result, reduced, extras);
  return result;
}

NDArray NDArray::applyReduce3(reduce3::Ops op, const NDArray& other, const Axes& axes,
                              ExtraArguments* extras) const {
  const NDArray& longer = other.lengthOf() > lengthOf() ? other : *this;
  const AxisSet reduced = axesOf(longer, axes);
  NDArray result = resultOf(longer, reduced, DataTypeUtils::pickFloatingType(dataType()));

  // libnd4j's whole-array calls pass two unused values before epsilon.
  const bool isPadded = axes.empty() && extras != nullptr && extras->values().size() > 2;
  numbered::applyReduce3(op, *this, other, result, reduced,
                         isPadded ? numbered::Extras(&extras->values()[2], DOUBLE) : extras);
  return result;
}

NDArray NDArray::varianceAlongDimension(variance::Ops op, bool biasCorrected,
                                        const Axes& axes) const {
  const AxisSet reduced = axesOf(*this, axes);
  NDArray result = resultOf(*this, reduced, DataTypeUtils::pickFloatingType(dataType()));
  numbered::applyVariance(op, *this, result, reduced, biasCorrected);
  return result;
}

}  // namespace sd
