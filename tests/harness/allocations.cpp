#include "harness/allocations.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::size_t> count = 0;
std::atomic<std::ptrdiff_t> liveCount = 0;

/// Negative when no failure is to come.
thread_local int allocationsBeforeFailure = -1;

/// Other threads, such as OpenMP's, may end at any time and free what they hold.
thread_local bool isWatched = false;

void* tryAllocate(std::size_t bytes, std::size_t alignment) {
  count.fetch_add(1, std::memory_order_relaxed);
  if (allocationsBeforeFailure >= 0) {
    if (allocationsBeforeFailure-- == 0) return nullptr;
  }

  void* block = nullptr;
  if (posix_memalign(&block, alignment, std::max<std::size_t>(bytes, 1)) != 0) return nullptr;

  if (isWatched) liveCount.fetch_add(1, std::memory_order_relaxed);
  return block;
}

void* allocate(std::size_t bytes, std::size_t alignment) {
  void* block = tryAllocate(bytes, alignment);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void release(void* block) {
  if (block != nullptr && isWatched) liveCount.fetch_sub(1, std::memory_order_relaxed);
  std::free(block);
}

}  // namespace

namespace sd::test {

std::size_t allocationCount() {
  return count.load();
}

void watchThisThread() {
  isWatched = true;
}

std::ptrdiff_t liveAllocationCount() {
  return liveCount.load();
}

AllocationFailure::AllocationFailure(int allocation) {
  allocationsBeforeFailure = allocation;
}

AllocationFailure::~AllocationFailure() {
  allocationsBeforeFailure = -1;
}

bool AllocationFailure::hasHappened() const {
  return allocationsBeforeFailure < 0;
}

}  // namespace sd::test

void* operator new(std::size_t bytes) {
  return allocate(bytes, alignof(std::max_align_t));
}

void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return allocate(bytes, std::max(static_cast<std::size_t>(alignment), sizeof(void*)));
}

// Sanitizers bring their own version of this one, whose blocks must not reach free().
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {
  return tryAllocate(bytes, alignof(std::max_align_t));
}

void operator delete(void* block) noexcept {
  release(block);
}

void operator delete(void* block, std::size_t) noexcept {
  release(block);
}

void operator delete(void* block, std::align_val_t) noexcept {
  release(block);
}

void operator delete(void* block, std::size_t, std::align_val_t) noexcept {
  release(block);
}
