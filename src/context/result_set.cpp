#include "ndops/result_set.h"

#include <utility>

namespace sd {

ResultSet::ResultSet(Status status) : status_(status) {}

ResultSet::ResultSet(const ResultSet& other)
    : arrays_(other.arrays_), status_(other.status_), removable_(false) {}

ResultSet::ResultSet(ResultSet&& other) noexcept = default;
ResultSet::~ResultSet() = default;

ResultSet& ResultSet::operator=(ResultSet other) noexcept {
  std::swap(arrays_, other.arrays_);
  std::swap(owned_, other.owned_);
  status_ = other.status_;
  removable_ = other.removable_;
  return *this;
}

NDArray* ResultSet::at(LongType index) const {
  require(index >= 0 && index < size(), "result {} is missing: there are {}", index, size());
  return arrays_[index];
}

void ResultSet::push_back(NDArray* array) {
  if (removable_) owned_.emplace_back(array);
  borrow(array);
}

void ResultSet::setNonRemovable() {
  for (std::unique_ptr<NDArray>& array : owned_) static_cast<void>(array.release());
  owned_.clear();
  removable_ = false;
}

}  // namespace sd
