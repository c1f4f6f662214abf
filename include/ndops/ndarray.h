#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <vector>

#include "ndops/data_buffer.h"
#include "ndops/data_type.h"
#include "ndops/export.h"
#include "ndops/op_numbers.h"
#include "ndops/shape.h"

namespace sd {

class ExtraArguments;
class ResultSet;
struct BroadcastOpsTuple;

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

  // The rest is libnd4j's dialect, for op sources. It forwards to ndops/views.h and
  // ndops/numbered_ops.h, and array/NDArray.h adds the arithmetic operators.

  using Axes = std::vector<int>;

  bool isVector() const;
  bool isMatrix() const { return rankOf() == 2 && !isEmpty() && !isVector() && !isScalar(); }
  bool isR() const { return isFloat(dataType()); }
  bool isZ() const { return isInteger(dataType()); }
  bool isB() const { return dataType() == BOOL; }
  bool isS() const { return isString(dataType()); }
  int sizeOfT() const { return elementSize(dataType()); }
  LongType ews() const { return shape_.elementWiseStride(); }
  std::vector<LongType> getShapeAsVector() const { return {dims().begin(), dims().end()}; }
  LaunchContext* getContext() const { return LaunchContext::defaultContext(); }
  void setContext(LaunchContext*) const {}
  void* buffer() const { return bytes(); }

  template <Element T>
  T* bufferAsT() const {
    return data<T>();
  }

  /// A dimension of -1 matches any size.
  bool isSameShape(DimSpan dims) const;
  bool isSameShape(std::initializer_list<LongType> dims) const {
    return isSameShape(DimSpan(dims));
  }
  bool isSameShape(const NDArray* other) const { return isSameShape(*other); }

  /// Equal dimensions and dtype, and elements that differ by at most `epsilon`, relative or not.
  bool equalsTo(const NDArray& other, double epsilon = 1e-5) const;

  /// One element as a scalar array, and elements by their indices.
  NDArray e(LongType position) const;

  template <Element T, class... More>
  T e(LongType first, LongType second, More... more) const {
    return e<T>(positionOf({first, second, static_cast<LongType>(more)...}));
  }

  template <Element T>
  void p(LongType i, LongType j, T value) const {
    p(positionOf({i, j}), value);
  }

  template <Element T>
  void p(LongType i, LongType j, LongType k, T value) const {
    p(positionOf({i, j, k}), value);
  }

  template <Element T>
  void p(LongType i, LongType j, LongType k, LongType l, T value) const {
    p(positionOf({i, j, k, l}), value);
  }

  template <Element T>
  std::vector<T> asVectorT() const {
    const auto values = std::make_unique<T[]>(lengthOf());
    NDArray(values.get(), Shape::vector(dataTypeOf<T>(), lengthOf())).assign(*this);
    return {values.get(), values.get() + lengthOf()};
  }

  /// A view where the strides allow one, else a copy. One dimension may be -1.
  NDArray reshape(char order, DimSpan dims, bool copy = true) const;
  NDArray permute(const Axes& axes) const;
  NDArray transpose() const;
  NDArray ulike() const { return uninitialized(shape_); }
  NDArray like() const { return NDArray(shape_); }

  /// The same, changing this object.
  bool reshapei(char order, DimSpan dims, bool copy = true);
  bool reshapei(DimSpan dims) { return reshapei(ordering(), dims); }
  bool permutei(const Axes& axes);

  void tileToShape(DimSpan dims, const NDArray& target) const;

  /// A view of each sub-array that spans `axes`, in row-major order of the other axes.
  ResultSet allTensorsAlongDimension(const Axes& axes) const;

  void applyTransform(TransformOp op, const NDArray& target, ExtraArguments* = nullptr) const;
  NDArray transform(TransformOp op, ExtraArguments* = nullptr) const;

  template <Element T>
  void applyScalar(ScalarOp op, T value, const NDArray& target,
                   ExtraArguments* extras = nullptr) const {
    applyScalarArr(op, scalar(value, dataType()), target, extras);
  }

  void applyScalarArr(ScalarOp op, const NDArray& value, const NDArray& target,
                      ExtraArguments* = nullptr) const;

  /// In place if there is no target.
  void applyPairwiseTransform(PairwiseOp op, const NDArray& other, ExtraArguments* = nullptr) const;
  void applyPairwiseTransform(PairwiseOp op, const NDArray& other, const NDArray& target,
                              ExtraArguments* = nullptr) const;

  void applyBroadcast(BroadcastOp op, const Axes& axes, const NDArray& other, const NDArray& target,
                      ExtraArguments* = nullptr) const;

  /// By NumPy's rules.
  NDArray applyTrueBroadcast(const BroadcastOpsTuple& op, const NDArray& other) const;
  void applyTrueBroadcast(const BroadcastOpsTuple& op, const NDArray& other, const NDArray& target,
                          bool checkTargetShape = true, ExtraArguments* = nullptr) const;

  /// No axes means all of them.
  NDArray reduceNumber(ReduceOp op, ExtraArguments* = nullptr) const;
  NDArray reduceAlongDimension(ReduceOp op, const Axes& axes, bool keepDims = false) const;
  void reduceAlongDimension(ReduceOp op, const NDArray& target, const Axes& axes,
                            bool keepDims = false) const;
  NDArray applyIndexReduce(indexreduce::Ops op, const Axes& axes = {},
                           ExtraArguments* = nullptr) const;
  NDArray applyReduce3(reduce3::Ops op, const NDArray& other, const Axes& axes = {},
                       ExtraArguments* = nullptr) const;
  NDArray varianceAlongDimension(variance::Ops op, bool biasCorrected, const Axes& axes = {}) const;

 private:
  LongType positionOf(DimSpan indices) const;
  std::byte* addressOf(LongType position) const;
  void readElement(LongType position, DataType as, void* value) const;
  void writeElement(LongType position, DataType from, const void* value) const;

  std::shared_ptr<DataBuffer> buffer_;
  LongType byteOffset_ = 0;
  std::byte* borrowed_ = nullptr;
  Shape shape_;
};

}  // namespace sd
