#pragma once

#include "ndops/export.h"
#include "ndops/shape.h"

namespace sd {

/// Raw shapeInfos that live as long as the process, one for each distinct shape ever asked for. A
/// shape function that uses Context::outputShapes instead keeps nothing.
class NDOPS_API ConstantShapeHelper {
 public:
  static ConstantShapeHelper& getInstance();

  const LongType* createShapeInfo(const Shape& shape);

  const LongType* createShapeInfo(DataType type, char order, DimSpan dims) {
    return createShapeInfo(Shape(type, dims, order));
  }

  const LongType* createShapeInfo(DataType type, char order, int rank, const LongType* dims) {
    return createShapeInfo(type, order, {dims, rank});
  }

  const LongType* createShapeInfo(DataType type, const LongType* shapeInfo) {
    return createShapeInfo(Shape(shapeInfo).dense(type));
  }

  const LongType* scalarShapeInfo(DataType type) { return createShapeInfo(Shape::scalar(type)); }

  const LongType* vectorShapeInfo(LongType length, DataType type) {
    return createShapeInfo(Shape::vector(type, length));
  }

  const LongType* emptyShapeInfo(DataType type) { return createShapeInfo(Shape::shapeless(type)); }
};

}  // namespace sd
