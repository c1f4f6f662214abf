#pragma once

#include "ndops/shape.h"
#include "system/op_boilerplate.h"

namespace sd {

/// Raw shapeInfos on the heap, for CONSTANT to free. The workspace is ignored.
struct ShapeBuilders {
  using Workspace = memory::Workspace;

  static LongType* createShapeInfo(DataType type, char order, DimSpan dims, Workspace* = nullptr) {
    return onHeap(Shape(type, dims, order));
  }

  static LongType* createShapeInfo(DataType type, char order, int rank, const LongType* dims,
                                   Workspace* = nullptr) {
    return createShapeInfo(type, order, {dims, rank});
  }

  static LongType* createScalarShapeInfo(DataType type, Workspace* = nullptr) {
    return onHeap(Shape::scalar(type));
  }

  static LongType* createVectorShapeInfo(DataType type, LongType length, Workspace* = nullptr) {
    return onHeap(Shape::vector(type, length));
  }

  static LongType* copyShapeInfo(const LongType* source, bool copyStrides, Workspace* = nullptr) {
    return copyShapeInfoAndType(source, source, copyStrides);
  }

  static LongType* copyShapeInfoAndType(const LongType* source, DataType type, bool copyStrides,
                                        Workspace* = nullptr) {
    const Shape shape(source);
    if (!copyStrides || shape.isShapeless()) return onHeap(shape.dense(type));
    return onHeap(Shape(type, shape.dims(), shape.strides(), shape.order()));
  }

  static LongType* copyShapeInfoAndType(const LongType* source, const LongType* typeSource,
                                        bool copyStrides, Workspace* = nullptr) {
    return copyShapeInfoAndType(source, Shape(typeSource).dataType(), copyStrides);
  }

 private:
  static LongType* onHeap(const Shape& shape) { return detail::copyOfShapeInfo(shape.info()); }
};

}  // namespace sd
