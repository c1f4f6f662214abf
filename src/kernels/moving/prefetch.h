#pragma once

#include <cstdint>

namespace sd::kernels {

inline constexpr int kCacheLine = 64;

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
