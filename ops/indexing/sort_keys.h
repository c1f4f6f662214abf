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

}  // namespace sd::ops::indexing
