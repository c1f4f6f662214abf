#pragma once

#include <span>

#include "kernels/reducing/fold.h"
#include "ndops/memory_pool.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

/// The rows of an array, grouped by an id for each.
class Segments {
 public:
  /// Every id is in [0, count). They must outlive this object.
  Segments(std::span<const LongType> ids, LongType count);

  /// Row s of `out` becomes the fold of the rows of `x` whose id is s. Sums are as accurate as
  /// those of reduce(). A segment without rows gets the scalar `ifEmpty`.
  void reduce(Fold fold, const NDArray& x, const NDArray& ifEmpty, const NDArray& out) const;

  /// The number of rows in each segment, or 1 if there are none, as a column of `rank` axes.
  NDArray divisors(DataType type, int rank) const;

  /// Row k of `rows` becomes the row of `perSegment` that id k names.
  void spread(const NDArray& perSegment, const NDArray& rows) const;

 private:
  LongType count() const { return std::ssize(starts_) - 1; }

  /// `x` in `type`, dense, and with each segment's rows together.
  NDArray grouped(const NDArray& x, DataType type) const;

  std::span<const LongType> ids_;

  /// Where each segment begins among the grouped rows, and where the last one ends.
  PoolVector<LongType> starts_;
};

}  // namespace sd::kernels
