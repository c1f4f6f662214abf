#include "arrays/lasting_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <new>

#include "arrays/free_lists.h"
#include "threads/fork_safe_mutex.h"

namespace sd {
namespace {

constexpr std::size_t kHugePage = 2 << 20;
constexpr std::size_t kUsualRegion = 32 << 20;

// A smaller array would hold a whole huge page for next to nothing.
constexpr std::size_t kSmallestInRegion = 32 << 10;

std::byte* alignedUp(std::byte* address, std::size_t unit) {
  return address + -reinterpret_cast<std::uintptr_t>(address) % unit;
}

/// Address space that is handed out once, from its start on.
class Region {
 public:
  explicit Region(std::size_t bytes) : size_(bytes + kHugePage) {
    void* start = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();

    madvise(start, size_, MADV_HUGEPAGE);
    start_ = static_cast<std::byte*>(start);
    next_ = alignedUp(start_, kHugePage);
  }
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  ~Region() { munmap(start_, size_); }

  /// Null if there is no room.
  std::byte* take(std::size_t bytes) {
    std::byte* block = alignedUp(next_, static_cast<std::size_t>(kBlockAlignment));
    if (bytes > static_cast<std::size_t>(start_ + size_ - block)) return nullptr;

    next_ = block + bytes;
    return block;
  }

 private:
  std::size_t size_;
  std::byte* start_;
  std::byte* next_;
};

void releasePages(std::byte* block, std::size_t bytes) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  std::byte* first = alignedUp(block, page);
  const std::ptrdiff_t length = block + bytes - first;
  if (length > 0) madvise(first, length / page * page, MADV_DONTNEED);
}

std::shared_ptr<void> takeFromRegion(std::size_t bytes) {
  static auto* mutex = new ForkSafeMutex;
  static auto* latest = new std::weak_ptr<Region>;

  std::unique_lock lock(*mutex);
  std::shared_ptr<Region> region = latest->lock();
  std::byte* block = region ? region->take(bytes) : nullptr;
  if (block == nullptr) {
    region = std::make_shared<Region>(std::max(bytes, kUsualRegion));
    block = region->take(bytes);
    if (bytes < kUsualRegion) *latest = region;
  }
  lock.unlock();

  return {block, [region, bytes](std::byte* own) { releasePages(own, bytes); }};
}

std::shared_ptr<void> takeFromHeap(std::size_t bytes) {
  return {::operator new(bytes, kBlockAlignment),
          [](void* block) { ::operator delete(block, kBlockAlignment); }};
}

}  // namespace

NDArray newLastingArray(const Shape& shape) {
  const std::size_t bytes = checkedProduct(shape.length(), elementSize(shape.dataType()));
  if (bytes > kLargestBlock) throw std::bad_alloc();

  const std::shared_ptr<void> memory =
      bytes < kSmallestInRegion ? takeFromHeap(bytes) : takeFromRegion(bytes);
  return {std::make_shared<DataBuffer>(memory.get(), bytes, memory), 0,
          Shape(shape.dataType(), shape.dims())};
}

}  // namespace sd
