#include "ndops/memory_pool.h"

#include <sys/mman.h>

#include <cstdint>
#include <utility>

#include "arrays/free_lists.h"
#include "arrays/private_stock.h"
#include "arrays/thread_cache.h"

namespace sd {
namespace {

constinit thread_local PrivateStock::Shelves* privateShelves = nullptr;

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

struct PrivateStock::Shelves {
  void* take(SizeClass size) {
    void* block = stock.take(size);
    if (block != nullptr) idle[size.index] = std::min(idle[size.index], --count[size.index]);
    return block;
  }

  void put(void* block, SizeClass size) {
    stock.put(block, size);
    ++count[size.index];
    largest = std::max(largest, size.index);
  }

  void dropIdleBlocks() {
    for (SizeClass size(0); size.index <= largest; size = size.next()) {
      while (idle[size.index] > 0) {
        thread_cache::put(stock.take(size), size);
        --idle[size.index];
        --count[size.index];
      }
      idle[size.index] = count[size.index];
    }
  }

  FreeLists stock;
  int count[kSizeClasses] = {};

  /// How many blocks of each class have lain here since the run began.
  int idle[kSizeClasses] = {};
  int largest = 0;
};

PrivateStock::PrivateStock() : shelves_(std::make_unique<Shelves>()) {}

PrivateStock::~PrivateStock() {
  shelves_->stock.clear();
}

PrivateStock::Use::Use(PrivateStock& stock)
    : outer_(std::exchange(privateShelves, stock.shelves_.get())) {}

PrivateStock::Use::~Use() {
  std::exchange(privateShelves, outer_)->dropIdleBlocks();
}

void* poolAllocate(std::size_t bytes) {
  if (bytes > kLargestBlock) throw std::bad_alloc();

  const SizeClass size(bytes);
  void* block = privateShelves != nullptr ? privateShelves->take(size) : nullptr;
  if (block == nullptr) block = thread_cache::take(size);
  if (block == nullptr) block = allocateFresh(size.bytes);

  ASAN_POISON_MEMORY_REGION(block, size.bytes);
  ASAN_UNPOISON_MEMORY_REGION(block, bytes);
  return block;
}

void poolRelease(void* block, std::size_t bytes) noexcept {
  if (privateShelves != nullptr) {
    privateShelves->put(block, SizeClass(bytes));
  } else {
    thread_cache::put(block, SizeClass(bytes));
  }
}

}  // namespace sd
