// Elements of any dtype as unsigned integers that compare as they do, so that one sort and one hash
// table serve all dtypes.
#pragma once

#include <bit>
#include <cstdint>

#include "ndops/op.h"

namespace sd::ops::indexing {

using Key = std::uint64_t;

/// The key of every NaN, above those of all numbers.
inline constexpr Key kNanKey = ~Key{0};

/// The types that hold the values of all others exactly.
using KeyedTypes = TypeList<float, double, LongType, std::uint64_t>;

constexpr DataType keyedType(DataType type) {
  if (isFloat(type)) return computeType(type);
  return type == UINT64 ? UINT64 : INT64;
}

/// -0 has the key of +0.
template <class T>
Key keyOf(T value) {
  constexpr Key kSign = Key{1} << 63U;
  if constexpr (std::is_floating_point_v<T>) {
    const auto bits = std::bit_cast<std::int64_t>(static_cast<double>(value) + 0.0);
    return value == value ? bits ^ ((bits >> 63) | kSign) : kNanKey;
  } else {
    return std::is_signed_v<T> ? static_cast<Key>(value) ^ kSign : static_cast<Key>(value);
  }
}

/// In row-major order.
PoolVector<Key> keysOf(const NDArray& array);

/// Numbers distinct values in the order of their first appearance. Each NaN is distinct.
class ValueNumbers {
 public:
  explicit ValueNumbers(DataType type) : hasNan_(isFloat(type)), slots_(kFirstSlots) {}

  LongType size() const { return size_; }

  /// The value's number, which is the former size() if it is new.
  LongType insert(Key key) {
    if (hasNan_ && key == kNanKey) return size_++;

    Slot& slot = slots_[placeOf(key)];
    if (slot.ordinal != 0) return slot.ordinal - 1;

    slot = {key, ++size_};
    if (2 * size_ > std::ssize(slots_)) grow();
    return size_ - 1;
  }

  bool contains(Key key) const { return slots_[placeOf(key)].ordinal != 0; }

 private:
  static constexpr std::size_t kFirstSlots = 64;

  struct Slot {
    Key key;

    /// The number plus 1; 0 in a free slot.
    LongType ordinal;
  };

  /// The slot that has `key`, or the free one where it belongs.
  std::size_t placeOf(Key key) const {
    // Keys of floats differ in their high bits and those of integers in their low bits: both count.
    constexpr Key kGoldenRatio = 0x9E3779B97F4A7C15;
    Key hash = (key ^ (key >> 32U)) * kGoldenRatio;
    hash = (hash ^ (hash >> 29U)) * kGoldenRatio;

    const std::size_t last = slots_.size() - 1;
    std::size_t place = hash >> std::countl_zero(last);
    while (slots_[place].ordinal != 0 && slots_[place].key != key) place = (place + 1) & last;
    return place;
  }

  void grow();

  bool hasNan_;
  LongType size_ = 0;
  PoolVector<Slot> slots_;
};

}  // namespace sd::ops::indexing
