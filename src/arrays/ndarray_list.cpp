#include "ndops/ndarray_list.h"

#include <memory>
#include <utility>

namespace sd {

NDArrayList::NDArrayList(int /*height*/, bool /*expandable*/) {}

const NDArray& NDArrayList::at(int index) const {
  require(isWritten(index), "entry {} of the list was never written", index);
  return entries_.at(index);
}

void NDArrayList::store(int index, NDArray array) {
  require(index >= 0, "a list's index cannot be negative, got {}", index);
  if (!entries_.empty()) {
    const DataType type = entries_.begin()->second.dataType();
    require(array.dataType() == type, "a list of {} cannot take an array of {}", type,
            array.dataType());
  }
  entries_.insert_or_assign(index, std::move(array));
}

Status NDArrayList::write(int index, NDArray* array) {
  require(array != nullptr, "the array for entry {} of the list is null", index);
  const std::unique_ptr<NDArray> owner(array);
  store(index, std::move(*owner));
  return Status::OK;
}

}  // namespace sd
