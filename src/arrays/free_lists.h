// Freed blocks of memory, kept by size for reuse.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <new>

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size)
#define ASAN_UNPOISON_MEMORY_REGION(address, size)
#endif

namespace sd {

inline constexpr std::align_val_t kBlockAlignment{64};
inline constexpr std::size_t kLargestBlock = std::size_t{1} << 46;

/// Sizes are rounded up to one of four steps between powers of two, wasting at most a fifth.
struct SizeClass {
  static constexpr std::size_t kSmallestBlock = 64;

  constexpr explicit SizeClass(std::size_t request) {
    const std::size_t last = std::max(request, kSmallestBlock) - 1;
    const int shift = static_cast<int>(std::bit_width(last)) - 3;
    index = 4 * shift + static_cast<int>((last >> shift) & 3U);
    bytes = ((last >> shift) + 1) << shift;
  }

  constexpr SizeClass next() const { return SizeClass(bytes + 1); }

  int index;
  std::size_t bytes;
};

inline constexpr int kSizeClasses = SizeClass(kLargestBlock).index + 1;

class FreeLists {
 public:
  std::size_t bytes() const { return bytes_; }

  /// Null if there is no block of that size.
  void* take(SizeClass size) {
    Link* block = heads_[size.index];
    if (block == nullptr) return nullptr;

    ASAN_UNPOISON_MEMORY_REGION(block, sizeof(Link));
    heads_[size.index] = block->next;
    bytes_ -= size.bytes;
    return block;
  }

  void put(void* block, SizeClass size) {
    ASAN_UNPOISON_MEMORY_REGION(block, sizeof(Link));
    heads_[size.index] = new (block) Link{heads_[size.index]};
    bytes_ += size.bytes;
    ASAN_POISON_MEMORY_REGION(block, size.bytes);
  }

  /// Gives all blocks back to the system.
  void clear() {
    for (SizeClass size(0); bytes_ > 0; size = size.next()) {
      while (void* block = take(size)) ::operator delete(block, kBlockAlignment);
    }
  }

 private:
  struct Link {
    Link* next;
  };

  Link* heads_[kSizeClasses] = {};
  std::size_t bytes_ = 0;
};

}  // namespace sd
