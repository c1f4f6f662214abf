#include "ndops/shape.h"

#include <algorithm>
#include <array>
#include <utility>

namespace sd {
namespace {

// Small enough for any length or offset to be turned into bytes, and for two to be added.
constexpr LongType kMaxLength = LongType{1} << 59;

constexpr LongType kUnsignedBit = 1 << 23;

// In order of precedence, for extras that have several of these bits.
constexpr std::array<std::pair<DataType, LongType>, 12> kTypeBits = {{
    {FLOAT32, 1 << 13},
    {DOUBLE, 1 << 14},
    {HALF, 1 << 12},
    {BFLOAT16, 1 << 11},
    {BOOL, 1 << 19},
    {INT8, 1 << 15},
    {INT16, 1 << 16},
    {INT32, 1 << 17},
    {INT64, 1 << 18},
    {UTF8, 1 << 20},
    {UTF16, 1 << 22},
    {UTF32, 1 << 24},
}};

/// k if a walk over a non-empty array in `order` visits the offsets 0, k, 2k and so on; else 0.
LongType evenStep(DimSpan dims, DimSpan strides, char order) {
  LongType step = 1;
  LongType visited = 1;
  for (int k = 0; k < dims.size(); ++k) {
    const int axis = order == 'f' ? k : dims.size() - 1 - k;
    if (dims[axis] == 1) continue;

    if (visited == 1) step = strides[axis];
    if (step <= 0 || strides[axis] != step * visited) return 0;
    visited *= dims[axis];
  }
  return step;
}

/// The length of a valid, non-empty shape with exactly the dense row-major strides; else 0.
LongType rowMajorLength(DimSpan dims, DimSpan strides) {
  LongType length = 1;
  for (int axis = dims.size() - 1; axis >= 0; --axis) {
    const bool isNested = strides[axis] == length && dims[axis] > 0;
    if (!isNested || __builtin_mul_overflow(length, dims[axis], &length)) return 0;
  }
  return length <= kMaxLength ? length : 0;
}

}  // namespace

Shape::Shape(DataType type, DimSpan dims, char order) {
  setDims(type, dims);

  LongType stride = isEmpty() ? 0 : 1;
  for (int k = 0; k < rank(); ++k) {
    const int axis = order == 'f' ? k : rank() - 1 - k;
    info_[1 + rank() + axis] = stride;
    stride *= dims[axis];
  }
  finish(order);
}

Shape::Shape(DataType type, DimSpan dims, DimSpan strides, char order) {
  setDims(type, dims);
  require(strides.size() == dims.size(), "the shape {} cannot have the strides {}", dims, strides);

  for (int axis = 0; axis < rank(); ++axis) {
    info_[1 + rank() + axis] = isEmpty() ? 0 : strides[axis];
  }
  finish(order);
}

Shape::Shape(const LongType* shapeInfo) {
  require(shapeInfo != nullptr, "a shapeInfo is null");
  require(shapeInfo[0] >= 0 && shapeInfo[0] <= kMaxRank, "a rank must be in [0, {}], got {}",
          kMaxRank, shapeInfo[0]);

  const int rank = static_cast<int>(shapeInfo[0]);
  const LongType extras = shapeInfo[2 * rank + 1];
  const char order = shapeInfo[2 * rank + 3] == 'f' ? 'f' : 'c';
  const DimSpan givenDims(shapeInfo + 1, rank);
  const DimSpan givenStrides(shapeInfo + 1 + rank, rank);
  type_ = typeFromExtras(extras);

  // Every call of the C ABI reads several shapes, and most need no more than copying.
  length_ =
      order == 'c' && extras == extrasFor(type_) ? rowMajorLength(givenDims, givenStrides) : 0;
  if (length_ > 0) {
    contiguous_ = true;
    offsetsBegin_ = 0;
    offsetsEnd_ = length_;
    std::copy_n(shapeInfo, 2 * rank + 2, info_);
    info_[2 * rank + 2] = 1;
    info_[2 * rank + 3] = 'c';
    return;
  }

  *this = Shape(type_, givenDims, givenStrides, order);
  if ((extras & kEmptyFlag) != 0 && !isEmpty()) *this = shapeless(type_);
}

Shape& Shape::operator=(const Shape& other) {
  if (this == &other) return *this;

  type_ = other.type_;
  contiguous_ = other.contiguous_;
  length_ = other.length_;
  offsetsBegin_ = other.offsetsBegin_;
  offsetsEnd_ = other.offsetsEnd_;
  std::copy_n(other.info_, other.infoLength(), info_);
  return *this;
}

Shape Shape::shapeless(DataType type) {
  Shape shape = scalar(type);
  shape.length_ = 0;
  shape.offsetsEnd_ = 0;
  shape.info_[1] |= kEmptyFlag;
  return shape;
}

Shape Shape::dense(DataType type) const {
  return isShapeless() ? shapeless(type) : Shape(type, dims(), order());
}

LongType Shape::offsetOf(LongType position) const {
  if (contiguous_) return position;

  LongType offset = 0;
  for (int axis = rank() - 1; axis >= 0; --axis) {
    offset += position % dims()[axis] * strides()[axis];
    position /= dims()[axis];
  }
  return offset;
}

DataType Shape::typeFromExtras(LongType extras) {
  for (const auto& [type, bit] : kTypeBits) {
    if ((extras & bit) == 0) continue;

    const bool makeUnsigned = isInteger(type) && (extras & kUnsignedBit) != 0;
    return makeUnsigned ? static_cast<DataType>(type + (UINT8 - INT8)) : type;
  }
  fail("the extras {} of a shapeInfo name no dtype", extras);
}

LongType Shape::extrasFor(DataType type) {
  const int signedType = isUnsigned(type) ? type - (UINT8 - INT8) : type;
  for (const auto& [candidate, bit] : kTypeBits) {
    if (candidate == signedType) return isUnsigned(type) ? bit | kUnsignedBit : bit;
  }
  fail("{} is not the code of a dtype", static_cast<int>(type));
}

void Shape::setDims(DataType type, DimSpan dims) {
  require(dims.size() >= 0 && dims.size() <= kMaxRank, "a rank must be in [0, {}], got {}",
          kMaxRank, dims.size());
  type_ = type;
  info_[0] = dims.size();

  // Zeros are left out of the check, so that no product of some of the dimensions can overflow.
  LongType extent = 1;
  bool hasZero = false;
  for (int axis = 0; axis < dims.size(); ++axis) {
    const LongType dim = dims[axis];
    require(dim >= 0, "the shape {} has a negative dimension", dims);
    require(!__builtin_mul_overflow(extent, std::max<LongType>(dim, 1), &extent) &&
                extent <= kMaxLength,
            "the shape {} is too large: the limit is 2^59 elements", dims);
    hasZero = hasZero || dim == 0;
    info_[1 + axis] = dim;
  }
  length_ = hasZero ? 0 : extent;
}

void Shape::finish(char order) {
  require(order == 'c' || order == 'f', "an order must be 'c' or 'f', got character {}", order);

  offsetsBegin_ = 0;
  offsetsEnd_ = isEmpty() ? 0 : 1;
  for (int axis = 0; axis < rank(); ++axis) {
    LongType& stride = info_[1 + rank() + axis];
    const bool isHuge = stride > kMaxLength || stride < -kMaxLength;
    if (isHuge && dims()[axis] == 1) stride = 1;

    const LongType reach = checkedProduct(dims()[axis] - 1, stride);
    LongType& bound = reach < 0 ? offsetsBegin_ : offsetsEnd_;
    bound = checkedSum(bound, reach);
    require(bound >= -kMaxLength && bound <= kMaxLength,
            "the strides {} of the shape {} reach too far", strides(), dims());
  }

  const LongType rowMajorStep = isEmpty() ? 0 : evenStep(dims(), strides(), 'c');
  const bool isColumnMajor = order == 'f' && rank() > 0;
  contiguous_ = isEmpty() || rowMajorStep == 1;

  LongType* tail = info_ + 2 * rank() + 1;
  tail[0] = extrasFor(type_) | (isEmpty() ? kEmptyFlag : 0);
  tail[1] = isColumnMajor && !isEmpty() ? evenStep(dims(), strides(), 'f') : rowMajorStep;
  tail[2] = isColumnMajor ? 'f' : 'c';
}

}  // namespace sd
