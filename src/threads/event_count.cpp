#include "threads/event_count.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>

namespace sd {
namespace {

bool spinUntil(FunctionRef<bool()> condition, std::chrono::microseconds patience) {
  constexpr int kPollsPerLookAtClock = 32;

  if (condition()) return true;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  do {
    for (int poll = 0; poll < kPollsPerLookAtClock; ++poll) {
#ifdef __x86_64__
      __builtin_ia32_pause();
#endif
      if (condition()) return true;
    }
  } while (std::chrono::steady_clock::now() < deadline);
  return false;
}

}  // namespace

void EventCount::waitUntil(FunctionRef<bool()> condition, std::chrono::microseconds patience) {
  if (spinUntil(condition, patience)) return;

  ++sleepers_;
  for (std::uint32_t seen = events_; !condition(); seen = events_) {
    syscall(SYS_futex, &events_, FUTEX_WAIT_PRIVATE, seen, nullptr);
  }
  --sleepers_;
}

void EventCount::notify() {
  if (sleepers_ == 0) return;

  ++events_;
  syscall(SYS_futex, &events_, FUTEX_WAKE_PRIVATE, INT_MAX);
}

}  // namespace sd
