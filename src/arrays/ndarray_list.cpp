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
  if (!element_) element_ = array.shape();

  requireType(array.dataType());
  require(array.dims() == element_->dims() || array.dims().from(1) == element_->dims(),
          "a list of elements of shape {} cannot take an array of shape {}", element_->dims(),
          array.dims());
  entries_.insert_or_assign(index, std::move(array));
}

Status NDArrayList::write(int index, NDArray* array) {
  require(array != nullptr, "the array for entry {} of the list is null", index);
  const std::unique_ptr<NDArray> owner(array);
  store(index, std::move(*owner));
  return Status::OK;
}

NDArray NDArrayList::remove(int index) {
  NDArray entry = at(index).view();
  entries_.erase(index);
  return entry;
}

void NDArrayList::setElementShape(const Shape& shape) {
  requireType(shape.dataType());
  element_ = shape;
}

void NDArrayList::requireType(DataType type) const {
  if (!element_) return;

  require(type == element_->dataType(), "a list of {} cannot take an array of {}",
          element_->dataType(), type);
}

}  // namespace sd
