#pragma once

#include <optional>

#include "arrays/overlap.h"
#include "ndops/ndarray.h"
#include "ndops/views.h"

namespace sd::numbered {

/// An input of an element-wise op. It is the caller's own array, at no cost, unless a step has had
/// to replace it with a view or a copy.
class Operand {
 public:
  explicit Operand(const NDArray& array) : array_(&array) {}
  Operand(const Operand&) = delete;
  Operand& operator=(const Operand&) = delete;
  ~Operand() = default;

  /// Takes the dimensions of `z`, by row-major position. A single element serves every position.
  Operand& pairedWith(const NDArray& z) {
    if (array_->lengthOf() != 1 && !array_->isSameShape(z)) replace(views::pairWith(*array_, z));
    return *this;
  }

  Operand& convertedTo(DataType type) {
    if (array_->dataType() != type) replace(array_->cast(type));
    return *this;
  }

  /// The array, or a copy if writing `z` could overwrite elements before they are read.
  const NDArray& apartFrom(const NDArray& z) {
    if (mayOverlap(*array_, z) && !isSameMemory(*array_, z)) replace(array_->dup());
    return *array_;
  }

 private:
  void replace(NDArray&& array) { array_ = &replacement_.emplace(std::move(array)); }

  const NDArray* array_;
  std::optional<NDArray> replacement_;
};

}  // namespace sd::numbered
