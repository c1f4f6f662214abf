#pragma once

#include "ndops/shape.h"

namespace sd {

/// The dtype inside a raw shapeInfo.
struct ArrayOptions {
  static DataType dataType(const LongType* shapeInfo) {
    return Shape::typeFromExtras(shapeInfo[2 * shapeInfo[0] + 1]);
  }

  static void setDataType(LongType* shapeInfo, DataType type) {
    LongType& extras = shapeInfo[2 * shapeInfo[0] + 1];
    extras = (extras & Shape::kEmptyFlag) | Shape::extrasFor(type);
  }
};

}  // namespace sd
