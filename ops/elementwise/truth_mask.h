#pragma once

#include "ndops/ndarray.h"

namespace sd::ops {

/// The true elements of an array, in row-major order.
class TruthMask {
 public:
  /// Anything but 0 is true.
  explicit TruthMask(const NDArray& condition);

  const NDArray& flags() const { return flags_; }
  LongType count() const { return count_; }

  /// count() rows of as many indices as the rank.
  void writeCoordinates(LongType* rows) const;

  /// Packs the true positions of `source` into `packed`, which is contiguous and of its dtype.
  void compress(const NDArray& source, const NDArray& packed) const;

  /// The reverse, into a contiguous `target` whose other positions stay as they are.
  void expand(const NDArray& packed, const NDArray& target) const;

 private:
  const std::uint8_t* bytes() const { return reinterpret_cast<std::uint8_t*>(flags_.bytes()); }

  NDArray flags_;
  LongType count_ = 0;
};

}  // namespace sd::ops
