// Lists of dimensions and sets of axes. Neither touches the heap.
#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>

#include "ndops/dim_span.h"
#include "ndops/error.h"

namespace sd {

inline constexpr int kMaxRank = 32;

/// A list of at most kMaxRank integers. Growing past that is an Error.
class Dims {
 public:
  using value_type = LongType;

  Dims() {}  // NOLINT(modernize-use-equals-default): Dims{} need not zero the storage
  Dims(DimSpan values) { append(values); }
  Dims(std::initializer_list<LongType> values) { append(values); }
  Dims(const Dims& other) { append(other); }

  Dims& operator=(const Dims& other) {
    size_ = other.size_;
    for (int i = 0; i < size_; ++i) values_[i] = other.values_[i];
    return *this;
  }

  static Dims filled(int size, LongType value) {
    Dims dims;
    for (int i = 0; i < size; ++i) dims.push_back(value);
    return dims;
  }

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const LongType* data() const { return values_; }
  LongType* begin() { return values_; }
  LongType* end() { return values_ + size_; }
  const LongType* begin() const { return values_; }
  const LongType* end() const { return values_ + size_; }
  LongType& operator[](int index) { return values_[index]; }
  LongType operator[](int index) const { return values_[index]; }
  LongType& back() { return values_[size_ - 1]; }
  LongType back() const { return values_[size_ - 1]; }

  void push_back(LongType value) {
    require(size_ < kMaxRank, "an array can have at most {} axes", kMaxRank);
    values_[size_++] = value;
  }

  void append(DimSpan values) {
    for (const LongType value : values) push_back(value);
  }

  void insert(int position, LongType value) {
    push_back(value);
    for (int i = size_ - 1; i > position; --i) values_[i] = values_[i - 1];
    values_[position] = value;
  }

  void erase(int position) {
    --size_;
    for (int i = position; i < size_; ++i) values_[i] = values_[i + 1];
  }

 private:
  LongType values_[kMaxRank];
  int size_ = 0;
};

/// Size arithmetic that refuses to overflow.
inline LongType checkedProduct(LongType a, LongType b) {
  LongType result = 0;
  require(!__builtin_mul_overflow(a, b, &result), "the size {} * {} overflows 64 bits", a, b);
  return result;
}

inline LongType checkedSum(LongType a, LongType b) {
  LongType result = 0;
  require(!__builtin_add_overflow(a, b, &result), "the size {} + {} overflows 64 bits", a, b);
  return result;
}

inline LongType productOf(DimSpan dims) {
  LongType product = 1;
  for (const LongType dim : dims) product = checkedProduct(product, dim);
  return product;
}

/// For a non-negative `count` and a positive `divisor`.
constexpr LongType divideRoundingUp(LongType count, LongType divisor) {
  return count / divisor + (count % divisor != 0 ? 1 : 0);
}

/// `axis` in [0, rank), a negative one counting from the end. Throws if it is out of range.
inline int normalizeAxis(LongType axis, int rank) {
  require(axis >= -rank && axis < rank, "axis {} is out of range for an array of rank {}", axis,
          rank);
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

/// Some of an array's axes.
class AxisSet {
 public:
  AxisSet() = default;

  /// Order and repeats do not matter. Throws if an axis is out of range.
  static AxisSet of(DimSpan axes, int rank) {
    AxisSet set;
    for (const LongType axis : axes) set.insert(normalizeAxis(axis, rank));
    return set;
  }

  static AxisSet all(int rank) { return AxisSet().complement(rank); }

  /// As of(), but an empty list means every axis.
  static AxisSet ofOrAll(DimSpan axes, int rank) {
    return axes.empty() ? all(rank) : of(axes, rank);
  }

  void insert(int axis) { bits_ |= std::uint64_t{1} << axis; }
  bool contains(int axis) const { return ((bits_ >> axis) & 1U) != 0; }
  int size() const { return std::popcount(bits_); }
  bool operator==(const AxisSet&) const = default;

  AxisSet complement(int rank) const {
    AxisSet set;
    set.bits_ = ~bits_ & ((std::uint64_t{1} << rank) - 1);
    return set;
  }

 private:
  std::uint64_t bits_ = 0;
};

/// What a reduction over `axes` leaves of `dims`: they are dropped, or kept with size 1.
NDOPS_API Dims reducedDims(DimSpan dims, AxisSet axes, bool keepDims);

/// The product of the dimensions on `axes`.
NDOPS_API LongType lengthAlong(DimSpan dims, AxisSet axes);

/// NumPy's broadcasting: dimensions align at the right, and must be equal or 1.
NDOPS_API bool areBroadcastable(DimSpan a, DimSpan b);
NDOPS_API Dims broadcastDims(DimSpan a, DimSpan b);

}  // namespace sd
