#include "ndops/memory_pool.h"

#include <algorithm>
#include <bit>
#include <new>
#include <utility>

#include "arrays/private_stock.h"

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size)
#define ASAN_UNPOISON_MEMORY_REGION(address, size)
#endif

namespace sd {
namespace {

constexpr std::align_val_t kAlignment{64};
constexpr std::size_t kSmallestBlock = 64;
constexpr std::size_t kStockLimit = std::size_t{64} << 20;
constexpr std::size_t kLargestRequest = std::size_t{1} << 46;

/// Sizes are rounded up to one of four steps between powers of two, wasting at most a fifth.
struct SizeClass {
  constexpr explicit SizeClass(std::size_t request) {
    const std::size_t last = std::max(request, kSmallestBlock) - 1;
    const int shift = static_cast<int>(std::bit_width(last)) - 3;
    index = 4 * shift + static_cast<int>((last >> shift) & 3U);
    bytes = ((last >> shift) + 1) << shift;
  }

  int index;
  std::size_t bytes;
};

struct FreeBlock {
  FreeBlock* next;
};

constexpr int kSizeClasses = SizeClass(kLargestRequest).index + 1;

/// Freed blocks. It has no destructor, so a thread's can be asked even as the thread ends.
struct Stock {
  void* take(SizeClass size) {
    FreeBlock* block = lists[size.index];
    if (block == nullptr) return nullptr;

    ASAN_UNPOISON_MEMORY_REGION(block, sizeof(FreeBlock));
    lists[size.index] = block->next;
    bytes -= size.bytes;
    return block;
  }

  void put(void* block, SizeClass size) {
    ASAN_UNPOISON_MEMORY_REGION(block, sizeof(FreeBlock));
    lists[size.index] = new (block) FreeBlock{lists[size.index]};
    bytes += size.bytes;
    ASAN_POISON_MEMORY_REGION(block, size.bytes);
  }

  void clear() {
    for (SizeClass size(0); bytes > 0; size = SizeClass(size.bytes + 1)) {
      while (void* block = take(size)) ::operator delete(block, kAlignment);
    }
  }

  FreeBlock* lists[kSizeClasses];
  std::size_t bytes;
  enum class State { Unused, Open, Closed } state;
};

constinit thread_local Stock threadStock{};

void openStock() {
  struct Closer {
    ~Closer() {
      threadStock.clear();
      threadStock.state = Stock::State::Closed;
    }
  };
  thread_local const Closer closer;
  threadStock.state = Stock::State::Open;
}

void releaseOnThread(void* block, SizeClass size) {
  Stock& stock = threadStock;
  if (stock.state == Stock::State::Unused) openStock();

  if (size.bytes > kStockLimit || stock.state == Stock::State::Closed) {
    ::operator delete(block, kAlignment);
    return;
  }

  // A full stock is dropped whole: what is still in use soon comes back.
  if (stock.bytes + size.bytes > kStockLimit) stock.clear();
  stock.put(block, size);
}

constinit thread_local PrivateStock::Shelves* privateShelves = nullptr;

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
    for (SizeClass size(0); size.index <= largest; size = SizeClass(size.bytes + 1)) {
      while (idle[size.index] > 0) {
        releaseOnThread(stock.take(size), size);
        --idle[size.index];
        --count[size.index];
      }
      idle[size.index] = count[size.index];
    }
  }

  Stock stock = {};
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
  if (bytes > kLargestRequest) throw std::bad_alloc();

  const SizeClass size(bytes);
  void* block = privateShelves != nullptr ? privateShelves->take(size) : nullptr;
  if (block == nullptr) block = threadStock.take(size);
  if (block == nullptr) block = ::operator new(size.bytes, kAlignment);

  ASAN_POISON_MEMORY_REGION(block, size.bytes);
  ASAN_UNPOISON_MEMORY_REGION(block, bytes);
  return block;
}

void poolRelease(void* block, std::size_t bytes) noexcept {
  if (privateShelves != nullptr) {
    privateShelves->put(block, SizeClass(bytes));
  } else {
    releaseOnThread(block, SizeClass(bytes));
  }
}

}  // namespace sd
