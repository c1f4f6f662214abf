#pragma once

#include <string>
#include <vector>

#include "ndops/context.h"
#include "ndops/export.h"
#include "ndops/ndarray.h"

namespace sd {

/// libnd4j's shape arithmetic, on top of ndops/dims.h. The shapeInfos that it returns are interned.
class NDOPS_API ShapeUtils {
 public:
  using Axes = std::vector<int>;

  /// An array or a raw shapeInfo: libnd4j takes either in most places.
  class Shaped {
   public:
    Shaped(const NDArray& array) : shape(array.shape()) {}
    Shaped(const NDArray* array) : shape(array->shape()) {}
    Shaped(const LongType* shapeInfo) : shape(shapeInfo) {}

    Shape shape;
  };

  /// Such as "[2, 3]".
  static std::string shapeAsString(const std::vector<LongType>& dims);
  static std::string shapeAsString(const NDArray* array);
  static std::string shapeAsString(const LongType* shapeInfo);

  static bool areShapesEqual(const Shaped& array, const std::vector<LongType>& dims) {
    return array.shape.dims() == dims;
  }

  static bool areShapesBroadcastable(const Shaped& a, const Shaped& b) {
    return areBroadcastable(a.shape.dims(), b.shape.dims());
  }

  /// Completes a shapeInfo whose rank and dimensions are set.
  static void updateStridesAndType(LongType* shapeInfo, DataType type, char order);
  static void updateStridesAndType(LongType* shapeInfo, const LongType* typeSource, char order);

  /// The axes of `result` along which `operand` was broadcast.
  static Axes evalBroadcastBackwardAxis(const Shaped& operand, const Shaped& result);

  /// The other axes, ascending.
  static Axes evalDimsToExclude(int rank, const Axes& axes);

  /// No axes means all of them. With `oldShapes`, a result has at least rank 2.
  static const LongType* evalReduceShapeInfo(char order, const Axes& axes, const Shaped& array,
                                             DataType type, bool keepDims = false,
                                             bool oldShapes = false, memory::Workspace* = nullptr);

  static const LongType* evalReduceShapeInfo(char order, const Axes& axes, const Shaped& array,
                                             bool keepDims = false, bool oldShapes = false,
                                             memory::Workspace* = nullptr) {
    return evalReduceShapeInfo(order, axes, array, array.shape.dataType(), keepDims, oldShapes);
  }

  /// From n dimensions followed by n positions, the dimensions at those positions.
  static std::vector<LongType> composeShapeUsingDimsAndIdx(
      const std::vector<LongType>& dimsAndPositions);

  /// Appends `count` entries of `source` from `offset` on. False if it has too few.
  static bool copyVectorPart(Axes& target, const Axes& source, int count, int offset);
};

}  // namespace sd
