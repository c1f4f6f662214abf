#pragma once

#include <memory>
#include <vector>

#include "ndops/export.h"
#include "ndops/ndarray.h"
#include "ndops/status.h"

namespace sd {

/// A status and a sequence of arrays. It deletes the arrays that it owns; a copy owns none.
class NDOPS_API ResultSet {
 public:
  explicit ResultSet(Status status = Status::OK);
  ResultSet(const ResultSet& other);
  ResultSet(ResultSet&& other) noexcept;
  ResultSet& operator=(ResultSet other) noexcept;
  ~ResultSet();

  Status status() const { return status_; }
  int size() const { return static_cast<int>(arrays_.size()); }

  /// Both throw if `index` is out of range.
  NDArray* at(LongType index) const;
  NDArray* operator[](LongType index) const { return at(index); }

  /// Appends a heap array, and takes ownership unless the set is non-removable.
  void push_back(NDArray* array);

  /// Appends an array that stays its giver's.
  void borrow(NDArray* array) { arrays_.push_back(array); }

  /// Leaves the arrays, present and future, for the caller to delete.
  void setNonRemovable();

 private:
  std::vector<NDArray*> arrays_;
  std::vector<std::unique_ptr<NDArray>> owned_;
  Status status_;
  bool removable_ = true;
};

}  // namespace sd
