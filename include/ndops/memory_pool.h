// Memory for arrays and temporaries. Each thread keeps the blocks it has freed, within one budget
// for the process, so an op that needs the same temporaries on every call soon stops asking the
// system for them.
#pragma once

#include <cstddef>
#include <vector>

#include "ndops/export.h"

namespace sd {

/// Uninitialised, 64-byte aligned. Throws std::bad_alloc.
NDOPS_API void* poolAllocate(std::size_t bytes);

/// `bytes` must be what the block was allocated with. Any thread may release it.
NDOPS_API void poolRelease(void* block, std::size_t bytes) noexcept;

template <class T>
struct PoolAllocator {
  using value_type = T;

  PoolAllocator() = default;

  template <class Other>
  PoolAllocator(const PoolAllocator<Other>&) {}

  // NOLINTBEGIN(bugprone-sizeof-expression): T may well be a pointer
  T* allocate(std::size_t count) { return static_cast<T*>(poolAllocate(count * sizeof(T))); }
  void deallocate(T* block, std::size_t count) { poolRelease(block, count * sizeof(T)); }
  // NOLINTEND(bugprone-sizeof-expression)

  bool operator==(const PoolAllocator&) const = default;
};

/// The vector to use inside an op.
template <class T>
using PoolVector = std::vector<T, PoolAllocator<T>>;

}  // namespace sd
