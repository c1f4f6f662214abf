#include "ops/embeddings/sparse_rows.h"

#include <algorithm>

#include "kernels/moving/dense.h"

namespace sd::ops::embeddings {

SparseRows::SparseRows(const Context& block, LongType rowCount, LongType columnCount)
    : starts(kernels::readIntegers(block.input(0))),
      columns(kernels::readIntegers(block.input(1))) {
  require(rowCount >= 0 && rowCount < std::ssize(starts),
          "n must be in [0, {}), since rows has that many offsets, got {}", starts.size(),
          rowCount);
  starts.resize(rowCount + 1);

  require(starts[0] >= 0 && std::ranges::is_sorted(starts),
          "the offsets in rows cannot be negative or decrease");
  const LongType valueCount = block.input(2).lengthOf();
  require(starts.back() <= std::min<LongType>(std::ssize(columns), valueCount),
          "rows ends at the offset {}, but there are {} cols and {} values", starts.back(),
          columns.size(), valueCount);

  for (LongType k = starts[0]; k < starts.back(); ++k) {
    require(columns[k] >= 0 && columns[k] < columnCount, "cols must be in [0, {}), got {}",
            columnCount, columns[k]);
  }
}

}  // namespace sd::ops::embeddings
