// Reading a raw shapeInfo.
#pragma once

#include "ndops/shape.h"

namespace shape {

inline int rank(const sd::LongType* shapeInfo) {
  return static_cast<int>(shapeInfo[0]);
}

inline int shapeInfoLength(int rank) {
  return 2 * rank + 4;
}

inline int shapeInfoLength(const sd::LongType* shapeInfo) {
  return shapeInfoLength(rank(shapeInfo));
}

inline const sd::LongType* shapeOf(const sd::LongType* shapeInfo) {
  return shapeInfo + 1;
}
inline sd::LongType* shapeOf(sd::LongType* shapeInfo) {
  return shapeInfo + 1;
}

inline const sd::LongType* stride(const sd::LongType* shapeInfo) {
  return shapeInfo + 1 + rank(shapeInfo);
}

inline char order(const sd::LongType* shapeInfo) {
  return static_cast<char>(shapeInfo[shapeInfoLength(shapeInfo) - 1]);
}

inline sd::LongType sizeAt(const sd::LongType* shapeInfo, int axis) {
  return shapeOf(shapeInfo)[sd::normalizeAxis(axis, rank(shapeInfo))];
}

inline sd::LongType length(const sd::LongType* shapeInfo) {
  return sd::Shape(shapeInfo).length();
}

inline bool isEmpty(const sd::LongType* shapeInfo) {
  return length(shapeInfo) == 0;
}

inline bool isScalar(const sd::LongType* shapeInfo) {
  return rank(shapeInfo) == 0 || sd::Shape(shapeInfo).isScalarLike();
}

inline bool shapeEquals(const sd::LongType* a, const sd::LongType* b) {
  return sd::DimSpan(shapeOf(a), rank(a)) == sd::DimSpan(shapeOf(b), rank(b));
}

}  // namespace shape
