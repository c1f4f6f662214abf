#pragma once

#include "ndops/data_type.h"
#include "ndops/dims.h"
#include "ndops/export.h"

namespace sd {

/// An array's dtype, dimensions and strides (in elements), checked on construction and held inline
/// in the layout of libnd4j's shapeInfo.
///
/// There are two kinds of empty shape: one with a dimension of 0, and the *shapeless* one, which
/// has rank 0 like a scalar but no element.
class NDOPS_API Shape {
 public:
  /// The shapeless float32 shape.
  Shape() : Shape(shapeless(FLOAT32)) {}

  /// Dense, in row-major ('c') or column-major ('f') order.
  Shape(DataType type, DimSpan dims, char order = 'c');

  /// Any strides. `order` only chooses the layout of arrays made in this one's likeness.
  Shape(DataType type, DimSpan dims, DimSpan strides, char order);

  /// Reads a shapeInfo. Its element-wise stride is not believed but worked out afresh.
  explicit Shape(const LongType* shapeInfo);

  Shape(const Shape& other) { *this = other; }
  Shape& operator=(const Shape& other);

  static Shape scalar(DataType type) { return {type, DimSpan()}; }
  static Shape vector(DataType type, LongType length) { return {type, {length}}; }
  static Shape shapeless(DataType type);

  int rank() const { return static_cast<int>(info_[0]); }
  DimSpan dims() const { return {info_ + 1, rank()}; }
  DimSpan strides() const { return {info_ + 1 + rank(), rank()}; }
  DataType dataType() const { return type_; }
  LongType length() const { return length_; }
  char order() const { return static_cast<char>(info_[2 * rank() + 3]); }

  bool isEmpty() const { return length_ == 0; }
  bool isShapeless() const { return rank() == 0 && length_ == 0; }

  /// [], [1] or [1, 1]: what libnd4j's ops take for a scalar.
  bool isScalarLike() const { return length_ == 1 && rank() <= 2; }

  /// The elements lie side by side in row-major order.
  bool isContiguous() const { return contiguous_; }

  /// k > 0 if a walk in this shape's order visits the offsets 0, k, 2k and so on; else 0.
  LongType elementWiseStride() const { return info_[2 * rank() + 2]; }

  /// The lowest offset of an element, and one past the highest.
  LongType offsetsBegin() const { return offsetsBegin_; }
  LongType offsetsEnd() const { return offsetsEnd_; }

  /// The offset of the element at a row-major position.
  LongType offsetOf(LongType position) const;

  /// Equal dimensions, a scalar and the shapeless shape counting as different.
  bool hasSameDims(const Shape& other) const {
    return length_ == other.length_ && dims() == other.dims();
  }

  /// The same dimensions and order with dense strides.
  Shape dense() const { return dense(type_); }
  Shape dense(DataType type) const;

  /// The shapeInfo, valid as long as this object is.
  const LongType* info() const { return info_; }
  int infoLength() const { return 2 * rank() + 4; }

  /// The dtype that a shapeInfo's "extras" word names, and the bits that name a dtype.
  static DataType typeFromExtras(LongType extras);
  static LongType extrasFor(DataType type);
  static constexpr LongType kEmptyFlag = 8;

 private:
  void setDims(DataType type, DimSpan dims);
  void finish(char order);

  DataType type_;
  bool contiguous_;
  LongType length_;
  LongType offsetsBegin_;
  LongType offsetsEnd_;
  LongType info_[2 * kMaxRank + 4];
};

}  // namespace sd
