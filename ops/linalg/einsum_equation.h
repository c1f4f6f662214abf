#pragma once

#include <span>
#include <string_view>

#include "ndops/memory_pool.h"
#include "ndops/ndarray.h"

namespace sd::ops::linalg {

/// An equation such as "...ij,jk->...ik", checked against its operands. Each of its letters, and
/// each axis that an ellipsis stands for, is an index.
class EinsumEquation {
 public:
  static constexpr int kMostOperands = 64;

  EinsumEquation(std::string_view text, std::span<const NDArray* const> operands);

  Dims resultDims() const;

  /// A view with an axis for each index, of size 1 where the array has none. The array is shaped
  /// like an operand, or like the result, and is not empty.
  NDArray alignOperand(int operand, const NDArray& array) const;
  NDArray alignResult(const NDArray& array) const;

 private:
  /// The label of each axis of an array of rank `rank`. Those of an ellipsis are negative, and
  /// count from its last axis.
  static Dims labelsOf(std::string_view term, int rank);

  void addOperand(std::string_view term, const NDArray& operand);
  void readResult(std::string_view term);
  void deduceResult();

  /// -1 if the operands do not have the label.
  int indexOf(LongType label) const;
  int ellipsisRank() const;
  NDArray align(DimSpan indices, const NDArray& array) const;

  // For each index.
  Dims labels_;
  Dims extents_;

  /// The index of each axis.
  PoolVector<Dims> operands_;
  Dims result_;
};

}  // namespace sd::ops::linalg
