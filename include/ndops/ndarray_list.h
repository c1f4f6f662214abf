#pragma once

#include <map>
#include <optional>

#include "ndops/export.h"
#include "ndops/ndarray.h"
#include "ndops/status.h"

namespace sd {

/// A mutable, sparse list of arrays: the value that list ops work on. A copy copies the entries.
///
/// The first write fixes the dtype and the shape of an element. An entry is one element, or several
/// along a leading axis.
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

  /// Stores `array`. Throws, leaving the list as it was, if its dtype or shape does not fit.
  void store(int index, NDArray array);

  /// The same, taking over a heap array.
  Status write(int index, NDArray* array);

  /// Takes an entry out, without renumbering the others. Throws if `index` was never written.
  NDArray remove(int index);

  /// From now on an element has this shape. Throws if the dtype is not the list's.
  void setElementShape(const Shape& shape);

  /// The axis that the entries were cut along, and along which pick_list joins them.
  int axis() const { return axis_; }
  void setAxis(int axis) { axis_ = axis; }

  /// 0, 1, 2 and so on: what stands in for TensorFlow's flow value.
  int counter() { return counter_++; }
  void resetCounter() { counter_ = 0; }

 private:
  void requireType(DataType type) const;

  std::map<int, NDArray> entries_;
  std::optional<Shape> element_;
  int axis_ = 0;
  int counter_ = 0;
};

}  // namespace sd
