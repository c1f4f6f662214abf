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

/// Asks for the start of a row that will be needed soon. The processor follows a long one by
/// itself.
[[gnu::always_inline]] inline void prefetchRow(const void* row, std::uintptr_t bytes) {
  constexpr std::uintptr_t kMostBytes = 1024;

  const auto begin = reinterpret_cast<std::uintptr_t>(row);
  const std::uintptr_t end = begin + (bytes < kMostBytes ? bytes : kMostBytes);
  for (std::uintptr_t line = begin - begin % kCacheLine; line < end; line += kCacheLine) {
    __builtin_prefetch(reinterpret_cast<void*>(line));  // NOLINT(performance-no-int-to-ptr)

    // GCC drops the calls of a function that does nothing but prefetch.
    asm volatile("");
  }
}

}  // namespace sd::kernels
