#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "ndops/data_buffer.h"
#include "ndops/data_type.h"
#include "ndops/export.h"
#include "ndops/numbered_ops.h"
#include "ndops/shape.h"

namespace sd {

/// The token that libnd4j's signatures pass around. On a CPU it holds nothing.
class NDOPS_API LaunchContext {
 public:
  static LaunchContext* defaultContext();
};

/// An n-dimensional array: a Shape over memory that it shares with its views, or borrows.
///
/// As in libnd4j, the copy constructor copies the elements; view() does not. As with std::span,
/// const protects the shape and not the elements, so a temporary view can be written through.
/// Positions count in row-major order, whatever the layout.
class NDOPS_API NDArray {
 public:
  /// The shapeless float32 array.
  NDArray();

  /// Zeros, with the dimensions, dtype and order of `shape`.
  explicit NDArray(const Shape& shape);
  NDArray(char order, DimSpan dims, DataType type = FLOAT32, LaunchContext* = nullptr);

  /// `values` are converted to `type` and fill the memory from its start, as in libnd4j.
  NDArray(char order, DimSpan dims, const std::vector<double>& values, DataType type = FLOAT32,
          LaunchContext* = nullptr);

  /// Borrows `data`, the address of the element whose indices are all 0.
  NDArray(void* data, const Shape& shape);

  /// Shares `buffer`; the element whose indices are all 0 lies `byteOffset` into it.
  NDArray(std::shared_ptr<DataBuffer> buffer, LongType byteOffset, const Shape& shape);

  /// As NDArray(shape), for a caller that will write every element.
  static NDArray uninitialized(const Shape& shape);

  template <Element T>
  static NDArray scalar(T value, DataType type = dataTypeOf<T>()) {
    NDArray array = uninitialized(Shape::scalar(type));
    array.p(0, value);
    return array;
  }

  NDArray(const NDArray& other);
  NDArray(NDArray&& other) noexcept;
  ~NDArray();

  /// Writes into this array if dimensions and dtype agree; otherwise becomes a copy of `other`.
  NDArray& operator=(const NDArray& other);
  NDArray& operator=(NDArray&& other) noexcept;

  const Shape& shape() const { return shape_; }
  const LongType* shapeInfo() const { return shape_.info(); }
  DimSpan dims() const { return shape_.dims(); }
  DimSpan strides() const { return shape_.strides(); }
  DataType dataType() const { return shape_.dataType(); }
  int rankOf() const { return shape_.rank(); }
  LongType lengthOf() const { return shape_.length(); }
  char ordering() const { return shape_.order(); }
  bool isEmpty() const { return shape_.isEmpty(); }

  /// A negative axis counts from the end. Both throw if it is out of range.
  LongType sizeAt(int axis) const { return dims()[normalizeAxis(axis, rankOf())]; }
  LongType strideAt(int axis) const { return strides()[normalizeAxis(axis, rankOf())]; }

  /// Rank 0 (even if shapeless), [1] or [1, 1].
  bool isScalar() const { return rankOf() == 0 || shape_.isScalarLike(); }
  bool isSameShape(const NDArray& other) const { return shape_.hasSameDims(other.shape_); }

  /// The address of the element whose indices are all 0.
  std::byte* bytes() const { return buffer_ ? buffer_->data() + byteOffset_ : borrowed_; }

  /// The same, but throwing for an array that is only a shape, as in calculateOutputShapes.
  std::byte* checkedBytes() const {
    require(bytes() != nullptr || isEmpty(),
            "the values of an array are needed but were not given");
    return bytes();
  }

  /// The same, typed. Throws unless T is the array's dtype.
  template <Element T>
  T* data() const {
    require(dataType() == dataTypeOf<T>(), "expected an array of {}, got {}", dataTypeOf<T>(),
            dataType());
    return reinterpret_cast<T*>(checkedBytes());
  }

  /// Null if the memory is borrowed.
  const std::shared_ptr<DataBuffer>& dataBuffer() const { return buffer_; }

  /// Whether the elements can be reached: not so at a null or misaligned address, or outside a
  /// buffer that is closed or too small.
  bool hasValidMemory() const;

  /// Another array over the same memory, which `shape` and `offset` (in elements) must stay inside.
  /// ndops/views.h has the checked ways to make one.
  NDArray view(const Shape& shape, LongType offset = 0) const;
  NDArray view() const { return view(shape_); }

  /// A dense copy, in this array's order unless 'c' or 'f' is given.
  NDArray dup(char order = 'a') const;
  NDArray cast(DataType type) const;

  /// One element, converted. Checked, and far too slow for a loop over data.
  template <Element T>
  T e(LongType position) const {
    T value;
    readElement(position, dataTypeOf<T>(), &value);
    return value;
  }

  template <Element T>
  void p(LongType position, T value) const {
    writeElement(position, dataTypeOf<T>(), &value);
  }

  /// Copies an array of equal length, or fills with one value, converting as needed.
  void assign(const NDArray& source) const;
  void assign(const NDArray* source) const { assign(*source); }

  template <Element T>
  void assign(T value) const {
    assign(NDArray(&value, Shape::scalar(dataTypeOf<T>())));
  }

  void nullify() const { assign(0); }

  void applyTransform(transform::SameOps op, const NDArray& target) const;
  void applyTransform(transform::StrictOps op, const NDArray& target) const;

 private:
  std::byte* addressOf(LongType position) const;
  void readElement(LongType position, DataType as, void* value) const;
  void writeElement(LongType position, DataType from, const void* value) const;

  std::shared_ptr<DataBuffer> buffer_;
  LongType byteOffset_ = 0;
  std::byte* borrowed_ = nullptr;
  Shape shape_;
};

}  // namespace sd
