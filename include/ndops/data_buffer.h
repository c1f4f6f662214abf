#pragma once

#include <cstddef>
#include <memory>

#include "ndops/export.h"

namespace sd {

/// The storage that an array and its views share. They all follow when it moves.
class NDOPS_API DataBuffer {
 public:
  /// Owns `bytes` of uninitialised memory.
  explicit DataBuffer(std::size_t bytes);

  /// Borrows memory, and holds on to `owner` (which may be null) for as long as it does.
  DataBuffer(void* data, std::size_t bytes, std::shared_ptr<void> owner);

  DataBuffer(const DataBuffer&) = delete;
  DataBuffer& operator=(const DataBuffer&) = delete;
  ~DataBuffer();

  std::byte* data() const { return data_; }
  std::size_t size() const { return size_; }

  /// Moves to owned storage of at least `bytes`, keeping the contents and zeroing the rest.
  void grow(std::size_t bytes);

  /// Lets go of the present storage and borrows `data` instead.
  void borrow(void* data, std::size_t bytes);

  /// Lets go of the storage now. An op refuses the arrays that still refer to it.
  void close() { borrow(nullptr, 0); }

 private:
  std::byte* data_;
  std::size_t size_;
  bool owned_;
  std::shared_ptr<void> owner_;
};

}  // namespace sd
