#include "ndops/data_buffer.h"

#include <algorithm>
#include <utility>

#include "ndops/memory_pool.h"

namespace sd {

DataBuffer::DataBuffer(std::size_t bytes)
    : data_(bytes > 0 ? static_cast<std::byte*>(poolAllocate(bytes)) : nullptr),
      size_(bytes),
      owned_(bytes > 0) {}

DataBuffer::DataBuffer(void* data, std::size_t bytes, std::shared_ptr<void> owner)
    : data_(static_cast<std::byte*>(data)),
      size_(data != nullptr ? bytes : 0),
      owned_(false),
      owner_(std::move(owner)) {}

DataBuffer::~DataBuffer() {
  close();
}

void DataBuffer::grow(std::size_t bytes) {
  if (bytes <= size_) return;

  auto* larger = static_cast<std::byte*>(poolAllocate(bytes));
  std::fill(std::copy_n(data_, size_, larger), larger + bytes, std::byte{0});
  borrow(larger, bytes);
  owned_ = true;
}

void DataBuffer::borrow(void* data, std::size_t bytes) {
  if (owned_ && data == data_) return;

  if (owned_) poolRelease(data_, size_);
  owner_.reset();
  data_ = static_cast<std::byte*>(data);
  size_ = data != nullptr ? bytes : 0;
  owned_ = false;
}

}  // namespace sd
