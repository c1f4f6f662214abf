#include "ndops/memory_pool.h"

#include <sys/mman.h>

#include <cstdint>
#include <utility>

#include "arrays/free_lists.h"
#include "arrays/private_pool.h"
#include "arrays/thread_cache.h"

namespace sd {
namespace {

constinit thread_local PrivatePool::Blocks* privateBlocks = nullptr;

void* allocateFresh(std::size_t bytes) {
  constexpr std::size_t kHugePage = 2 << 20;
  void* block = ::operator new(bytes, kBlockAlignment);

  // With small pages, a walk down a large matrix misses the TLB on every row.
  if (bytes >= 2 * kHugePage) {
    const std::size_t lead = -reinterpret_cast<std::uintptr_t>(block) % kHugePage;
    madvise(static_cast<std::byte*>(block) + lead, (bytes - lead) & -kHugePage, MADV_HUGEPAGE);
  }
  return block;
}

}  // namespace

struct PrivatePool::Blocks {
  void* take(SizeClass size) {
    void* block = freeLists.take(size);
    if (block != nullptr) idle[size.index] = std::min(idle[size.index], --count[size.index]);
    return block;
  }

  void put(void* block, SizeClass size) {
    freeLists.put(block, size);
    ++count[size.index];
    largest = std::max(largest, size.index);
  }

  void dropIdleBlocks() {
    for (SizeClass size(0); size.index <= largest; size = size.next()) {
      while (idle[size.index] > 0) {
        thread_cache::put(freeLists.take(size), size);
        --idle[size.index];
        --count[size.index];
      }
      idle[size.index] = count[size.index];
    }
  }

  FreeLists freeLists;
  int count[kSizeClasses] = {};

  /// How many blocks of each class have lain here since the run began.
  int idle[kSizeClasses] = {};
  int largest = 0;
};

PrivatePool::PrivatePool() : blocks_(std::make_unique<Blocks>()) {}

PrivatePool::~PrivatePool() {
  blocks_->freeLists.clear();
}

PrivatePool::Use::Use(PrivatePool& pool)
    : outer_(std::exchange(privateBlocks, pool.blocks_.get())) {}

PrivatePool::Use::~Use() {
  std::exchange(privateBlocks, outer_)->dropIdleBlocks();
}

void* poolAllocate(std::size_t bytes) {
  if (bytes > kLargestBlock) throw std::bad_alloc();

  const SizeClass size(bytes);
  void* block = privateBlocks != nullptr ? privateBlocks->take(size) : nullptr;
  if (block == nullptr) block = thread_cache::take(size);
  if (block == nullptr) block = allocateFresh(size.bytes);

  ASAN_POISON_MEMORY_REGION(block, size.bytes);
  ASAN_UNPOISON_MEMORY_REGION(block, bytes);
  return block;
}

void poolRelease(void* block, std::size_t bytes) noexcept {
  if (privateBlocks != nullptr) {
    privateBlocks->put(block, SizeClass(bytes));
  } else {
    thread_cache::put(block, SizeClass(bytes));
  }
}

}  // namespace sd
