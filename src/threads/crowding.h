// Other work, such as a JVM's compiler or another program, may take processors away. A team that
// has lost one waits a time slice of the scheduler in every region, which is many times a small
// op's work. So teams shrink for a while when regions stall, unless OMP_DYNAMIC is "false".
#pragma once

#include <atomic>
#include <chrono>

namespace sd::crowding {

using Clock = std::chrono::steady_clock;

/// Decides for how long teams stay small: briefly after a lone stall, and ever longer while stalls
/// follow as soon as they are whole again.
class Pause {
 public:
  /// For a region that took `loss` longer than its work would have on one thread.
  void noteRegion(Clock::time_point finish, Clock::duration loss);

  bool lastsAt(Clock::time_point time) const { return time < end_.load(std::memory_order_relaxed); }

 private:
  std::atomic<Clock::time_point> end_;
  std::atomic<Clock::duration> length_;
};

/// Whether teams should be half their size for now.
bool isCrowded();

/// Times one parallel region.
class Region {
 public:
  /// Any thread may run its share through this.
  template <class Work>
  void share(const Work& work) {
    const Clock::time_point start = Clock::now();
    work();
    workTicks_.fetch_add((Clock::now() - start).count(), std::memory_order_relaxed);
  }

  void end() const;

 private:
  Clock::time_point start_ = Clock::now();
  std::atomic<Clock::rep> workTicks_ = 0;
};

}  // namespace sd::crowding
