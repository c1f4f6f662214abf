#pragma once

#include <cstdint>

namespace sd::kernels {

inline constexpr int kCacheLine = 64;

/// For a loop that streams through memory. The processor's own prefetcher stops at every page.
[[gnu::always_inline]] inline void prefetchAhead(const void* address) {
  constexpr std::uintptr_t kDistance = 2048;

  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the array
  __builtin_prefetch(
      reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(address) + kDistance));
}

}  // namespace sd::kernels
