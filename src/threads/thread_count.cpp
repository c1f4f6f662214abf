#include "threads/thread_count.h"

#include <omp.h>

#include <atomic>
#include <cstdlib>

#include "ndops/error.h"
#include "threads/cpu_quota.h"

namespace sd {
namespace {

constinit std::atomic<int> chosenThreadCount = 0;

int defaultThreadCount() {
  const char* setting = std::getenv("OMP_NUM_THREADS");
  const long requested = setting != nullptr ? std::strtol(setting, nullptr, 10) : 0;
  if (requested > 0) return static_cast<int>(std::min<long>(requested, kMaxThreads));

  return std::min({omp_get_num_procs(), cpuQuota().value_or(kMaxThreads), kMaxThreads});
}

}  // namespace

int threadCount() {
  int count = chosenThreadCount.load(std::memory_order_relaxed);
  if (count == 0) {
    const int fallback = defaultThreadCount();
    if (chosenThreadCount.compare_exchange_strong(count, fallback)) count = fallback;
  }
  return count;
}

void setThreadCount(int count) {
  require(count >= 0 && count <= kMaxThreads, "the thread count must be in [0, {}], got {}",
          kMaxThreads, count);
  chosenThreadCount = count;
}

}  // namespace sd
