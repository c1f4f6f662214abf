#include "ndops/ndarray.h"

#include <cstdint>
#include <cstring>
#include <utility>

#include "ndops/memory_pool.h"

namespace sd {
namespace {

/// A string array starts as its table of offsets alone.
std::size_t denseBytes(const Shape& shape) {
  if (shape.isEmpty()) return 0;
  return isString(shape.dataType()) ? (shape.length() + 1) * sizeof(LongType)
                                    : shape.length() * elementSize(shape.dataType());
}

/// Strings are found by their position alone, so a view must keep them all, in their order.
bool keepsPositions(const Shape& from, const Shape& to) {
  if (from.length() != to.length()) return to.isEmpty();
  return (from.isContiguous() && to.isContiguous()) ||
         (from.dims() == to.dims() && from.strides() == to.strides());
}

}  // namespace

LaunchContext* LaunchContext::defaultContext() {
  static LaunchContext context;
  return &context;
}

NDArray::NDArray() = default;

NDArray::NDArray(const Shape& shape) : NDArray(uninitialized(shape)) {
  if (!isEmpty()) std::memset(bytes(), 0, buffer_->size());
}

NDArray::NDArray(char order, DimSpan dims, DataType type, LaunchContext* /*context*/)
    : NDArray(Shape(type, dims, order)) {}

NDArray::NDArray(void* data, const Shape& shape)
    : borrowed_(static_cast<std::byte*>(data)), shape_(shape) {}

NDArray::NDArray(std::shared_ptr<DataBuffer> buffer, LongType byteOffset, const Shape& shape)
    : buffer_(std::move(buffer)), byteOffset_(byteOffset), shape_(shape) {}

NDArray NDArray::uninitialized(const Shape& shape) {
  auto buffer = std::allocate_shared<DataBuffer>(PoolAllocator<DataBuffer>(), denseBytes(shape));
  if (isString(shape.dataType()) && !shape.isEmpty()) {
    std::memset(buffer->data(), 0, buffer->size());
  }
  return {std::move(buffer), 0, shape.dense()};
}

NDArray::NDArray(const NDArray& other) : NDArray(other.dup()) {}
NDArray::NDArray(NDArray&& other) noexcept = default;
NDArray::~NDArray() = default;
NDArray& NDArray::operator=(NDArray&& other) noexcept = default;

NDArray& NDArray::operator=(const NDArray& other) {
  if (this == &other) return *this;

  if (isSameShape(other) && dataType() == other.dataType()) {
    assign(other);
  } else {
    *this = other.dup();
  }
  return *this;
}

bool NDArray::hasValidMemory() const {
  if (isEmpty()) return true;

  const LongType width = elementSize(dataType());
  if (buffer_) {
    const auto size = static_cast<LongType>(buffer_->size());
    if (size == 0 || byteOffset_ + shape_.offsetsBegin() * width < 0 ||
        byteOffset_ + shape_.offsetsEnd() * width > size) {
      return false;
    }
  }

  const auto address = reinterpret_cast<std::uintptr_t>(bytes());
  return address != 0 && (width == 0 || (address & (width - 1)) == 0);
}

NDArray NDArray::view(const Shape& shape, LongType offset) const {
  require(!isString(dataType()) || keepsPositions(shape_, shape),
          "an array of strings has no strided or partial views");

  const LongType shift = shape.isEmpty() ? 0 : offset * elementSize(dataType());
  if (buffer_) return {buffer_, byteOffset_ + shift, shape};
  return {borrowed_ != nullptr ? borrowed_ + shift : nullptr, shape};
}

std::byte* NDArray::addressOf(LongType position) const {
  require(position >= 0 && position < lengthOf(), "element {} is out of range for shape {}",
          position, dims());
  require(hasValidMemory(), "the values of an array are needed but its memory is not valid");
  return bytes() + shape_.offsetOf(position) * elementSize(dataType());
}

}  // namespace sd
