#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

#include "ndops/function_ref.h"

namespace sd {

/// Lets threads wait for a condition on atomics, without a lock that a fork could leave held.
/// Whoever changes those atomics, in their default memory order, then calls notify().
class EventCount {
 public:
  /// Spins for up to `patience`, since waking from sleep takes longer than a small op.
  void waitUntil(FunctionRef<bool()> condition, std::chrono::microseconds patience = {});

  void notify();

 private:
  std::atomic<std::uint32_t> events_ = 0;
  std::atomic<std::uint32_t> sleepers_ = 0;
};

}  // namespace sd
