// The inner loops of scattering. kernels/indexing/scatter.h drives them over arrays.
#pragma once

#include <cstddef>
#include <span>

#include "ndops/data_type.h"

namespace sd::kernels {

/// What becomes of an element a under the update u. The first seven have scatter_update's codes.
/// Max and Min give NaN if they meet one. Integers wrap, and their quotients are truncated.
enum class Combine {
  Add,
  Subtract,
  Multiply,
  Divide,
  ReverseSubtract,  // u - a
  ReverseDivide,    // u / a
  Assign,
  Max,
  Min,
};

constexpr bool isDivision(Combine combine) {
  return combine == Combine::Divide || combine == Combine::ReverseDivide;
}

struct RowUpdate {
  std::byte* row;
  const std::byte* update;
};

/// Combines dense rows of `length` elements with their updates, in order. Throws at an integer
/// division by zero or past the range.
using ScatterLoop = void (*)(std::span<const RowUpdate> updates, LongType length);

/// The dtype in which arrays of `type` are combined. It holds all of their values.
DataType scatterType(Combine combine, DataType type);

/// For a result of scatterType.
ScatterLoop scatterLoop(Combine combine, DataType type);

}  // namespace sd::kernels
