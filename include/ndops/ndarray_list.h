#pragma once

#include <map>

#include "ndops/export.h"
#include "ndops/ndarray.h"
#include "ndops/status.h"

namespace sd {

/// A mutable, sparse list of arrays of one dtype: the value that list ops work on.
class NDOPS_API NDArrayList {
 public:
  /// The parameters are libnd4j's, and as there they have no effect: any index may be written.
  explicit NDArrayList(int height = 0, bool expandable = false);

  /// How many indices have been written.
  int elements() const { return static_cast<int>(entries_.size()); }
  bool isWritten(int index) const { return entries_.contains(index); }

  /// Throws if `index` was never written.
  const NDArray& at(int index) const;

  /// A copy of an entry, for the caller to delete.
  NDArray* read(int index) const { return new NDArray(at(index)); }

  /// Stores `array`. Throws, leaving the list as it was, if its dtype is not the entries'.
  void store(int index, NDArray array);

  /// The same, taking over a heap array.
  Status write(int index, NDArray* array);

 private:
  std::map<int, NDArray> entries_;
};

}  // namespace sd
