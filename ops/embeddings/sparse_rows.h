#pragma once

#include "ndops/op.h"

namespace sd::ops::embeddings {

/// Where a sparse matrix in compressed rows has its entries: those of row n are at the positions
/// [starts[n], starts[n + 1]) of `columns` and of the values.
struct SparseRows {
  /// From the inputs (rows, cols, values). Throws unless every entry of the first `rowCount` rows
  /// has a value and a column below `columnCount`.
  SparseRows(const Context& block, LongType rowCount, LongType columnCount);

  LongType size() const { return std::ssize(starts) - 1; }

  PoolVector<LongType> starts;
  PoolVector<LongType> columns;
};

}  // namespace sd::ops::embeddings
