#pragma once

#include <cstddef>

#include "kernels/elementwise/bound_formula.h"
#include "kernels/elementwise/staging.h"

namespace sd::kernels {

/// Gives a thread the values that a reduction takes in, a tile at a time: the elements of one
/// input, or a formula of several.
class Terms {
 public:
  /// Rows whose elements lie side by side.
  struct Rows {
    const std::byte* row(LongType index) const { return data + index * stride; }

    const std::byte* data;
    LongType stride;
  };

  /// `formula` may be null. A tile has at most `capacity` elements.
  Terms(const BoundFormula* formula, DataType type, LongType capacity)
      : formula_(formula), type_(type), staging_(inputs() + 2, capacity) {}

  /// Whether rows() leaves the input where it is, and so takes tiles of any size.
  bool areReadInPlace(const Plane& input) const {
    return formula_ == nullptr && input.type == type_ && input.columnStride == elementSize(type_);
  }

  /// Both results are valid until the next call.
  const std::byte* dense(const Plane* inputs, Extent extent) {
    return formula_ != nullptr ? evaluate(inputs, extent)
                               : staging_.dense(0, inputs[0], extent, type_);
  }

  Rows rows(const Plane* inputs, Extent extent) {
    if (areReadInPlace(inputs[0])) return {inputs[0].data, inputs[0].rowStride};
    return {dense(inputs, extent), extent.columns * elementSize(type_)};
  }

  /// Whether the terms are bools that become numbers of several bytes.
  bool areWidenedBools() const {
    return formula_ != nullptr && formula_->outputType() == BOOL && elementSize(type_) > 1;
  }

  /// For such terms, their sum over the tile as one value. It is valid until the next call.
  const std::byte* countOfTrue(const Plane* planes, Extent extent);

 private:
  const std::byte* runFormula(const Plane* planes, Extent extent);
  int inputs() const { return formula_ != nullptr ? formula_->inputs() : 1; }
  const std::byte* evaluate(const Plane* planes, Extent extent);

  const BoundFormula* formula_;
  DataType type_;
  Staging staging_;
};

}  // namespace sd::kernels
