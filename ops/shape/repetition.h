#pragma once

#include "ndops/ndarray.h"

namespace sd::ops::shapes {

/// Repeating an array as a broadcast: each axis of the result is seen as two, of which one runs
/// through the original and the other counts its copies. Axes are added from the first on.
class Repetition {
 public:
  void addOriginalAxis(LongType size) { add(size, size); }
  void addCopiesAxis(LongType count) { add(count, 1); }

  void spread(const NDArray& x, const NDArray& y) const;

  /// Sums the copies of each element.
  void collect(const NDArray& grad, const NDArray& gradX) const;

 private:
  void add(LongType size, LongType originalSize);

  Dims repeated_;
  Dims original_;
};

}  // namespace sd::ops::shapes
