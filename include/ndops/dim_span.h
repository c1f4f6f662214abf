#pragma once

#include <cstddef>
#include <initializer_list>
#include <type_traits>

#include "ndops/data_type.h"

namespace sd {

/// A borrowed list of integers: dimensions, strides, axes or arguments. Meant for parameters; like
/// any span it must not outlive what it was made from, a braced list included.
class DimSpan {
 public:
  constexpr DimSpan() = default;

  constexpr DimSpan(const LongType* values, int size) : values_(values), size_(size) {}

  constexpr DimSpan(std::initializer_list<LongType> values)
      : DimSpan(values.begin(), static_cast<int>(values.size())) {}

  template <class Container>
  requires std::is_same_v<typename Container::value_type, LongType>
  constexpr DimSpan(const Container& values)
      : DimSpan(values.data(), static_cast<int>(values.size())) {}

  constexpr int size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr const LongType* data() const { return values_; }
  constexpr const LongType* begin() const { return values_; }
  constexpr const LongType* end() const { return values_ + size_; }
  constexpr LongType operator[](int index) const { return values_[index]; }
  constexpr LongType back() const { return values_[size_ - 1]; }

  /// The first `count` values, or all if there are fewer.
  constexpr DimSpan first(int count) const { return {values_, count < size_ ? count : size_}; }

  /// The values from `start` on; none if there are fewer.
  constexpr DimSpan from(int start) const {
    return start < size_ ? DimSpan(values_ + start, size_ - start) : DimSpan();
  }

 private:
  const LongType* values_ = nullptr;
  int size_ = 0;
};

constexpr bool operator==(DimSpan left, DimSpan right) {
  if (left.size() != right.size()) return false;
  for (int i = 0; i < left.size(); ++i) {
    if (left[i] != right[i]) return false;
  }
  return true;
}

}  // namespace sd
