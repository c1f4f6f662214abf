// For a host whose own threads take processors away, as a JVM's compiler does. A team that has lost
// one waits a time slice of the scheduler in every region, which is many times a small op's work.
#pragma once

#include <atomic>
#include <chrono>

namespace sd::crowding {

using Clock = std::chrono::steady_clock;

/// Off unless the host asks for it, since it makes the number of threads vary.
void setWatched(bool isWatched);

/// Whether teams should be half their size for now.
bool isCrowded();

/// Times one parallel region. One that took clearly longer than its work would have on one thread
/// makes the process count as crowded, for a multiple of the time that was lost.
class Region {
 public:
  Region();

  /// Any thread may run its share through this.
  template <class Work>
  void share(const Work& work) {
    const Clock::time_point start = now();
    work();
    if (isTimed_) workTicks_.fetch_add((now() - start).count(), std::memory_order_relaxed);
  }

  void end() const;

 private:
  Clock::time_point now() const { return isTimed_ ? Clock::now() : Clock::time_point(); }

  bool isTimed_;
  Clock::time_point start_;
  std::atomic<Clock::rep> workTicks_ = 0;
};

}  // namespace sd::crowding
