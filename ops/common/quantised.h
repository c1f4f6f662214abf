// What the ops on quantised arrays share. A level q stands for (q - zero point) * scale.
#pragma once

#include <string_view>

#include "ndops/op.h"

namespace sd::ops {

/// A parameter that is one number, as a scalar.
NDArray forWholeArray(std::string_view name, const NDArray& parameter);

/// The same, or a vector with a number for each index of `axis`, as a view that broadcasts to
/// `dims`.
NDArray alongAxis(std::string_view name, const NDArray& parameter, DimSpan dims, LongType axis);

/// Input `index`, which must have the dtype of `levels`. Null if it is missing or empty.
const NDArray* zeroPointOf(const Context& block, int index, std::string_view name,
                           const NDArray& levels);

/// The scales of a product's two factors and of its result, and the result's zero point.
struct Requantisation {
  /// Rounds and saturates exact sums into `y`.
  void apply(const NDArray& sums, const NDArray& y) const;

  NDArray leftScale;
  NDArray rightScale;
  NDArray scale;
  NDArray zeroPoint;
};

/// For the inputs a, its scale and zero point, b with the same, and the result's two.
void allowQuantisedProductTypes(OpDescriptor* op);

}  // namespace sd::ops
