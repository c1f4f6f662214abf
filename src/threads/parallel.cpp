#include "ndops/parallel.h"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>

#include "ndops/error.h"
#include "threads/cpu_quota.h"
#include "threads/crowding.h"
#include "threads/team.h"

namespace sd {
namespace {

// OpenMP ends the process when it cannot start a thread, so absurd counts must not reach it.
constexpr int kMaxThreads = 1024;

std::atomic<int> chosenThreadCount = 0;
std::atomic<int> activeTeams = 0;

int defaultThreadCount() {
  const char* setting = std::getenv("OMP_NUM_THREADS");
  const long requested = setting != nullptr ? std::strtol(setting, nullptr, 10) : 0;
  if (requested > 0) return static_cast<int>(std::min<long>(requested, kMaxThreads));

  return std::min(omp_get_num_procs(), cpuQuota().value_or(kMaxThreads));
}

// A child has only the thread that forked, and libgomp would wait for that thread's old team.
[[gnu::constructor]] void prepareForForks() {
  pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, [] { activeTeams = 0; });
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

Team::Team() : isCounted_(omp_in_parallel() == 0) {
  if (!isCounted_) return;

  const int limit = crowding::isCrowded() ? threadCount() / 2 : threadCount();
  size_ = std::max(1, limit / (activeTeams.fetch_add(1, std::memory_order_relaxed) + 1));
}

Team::~Team() {
  if (isCounted_) activeTeams.fetch_sub(1, std::memory_order_relaxed);
}

void detail::runOnThreads(LongType count, LongType grain,
                          FunctionRef<void(LongType, LongType)> body) {
  const Team team;
  if (team.size() == 1) {
    body(0, count);
    return;
  }

  const LongType mostRanges = count / std::max<LongType>(grain, 1);
  std::atomic<bool> hasFailed = false;
  std::exception_ptr failure;
  crowding::Region region;

  // The whole team starts even for fewer ranges: libgomp ends the threads that a region leaves out.
#pragma omp parallel num_threads(team.size())
  {
    const LongType ranges = std::min<LongType>(omp_get_num_threads(), mostRanges);
    const LongType own = omp_get_thread_num();
    const auto boundary = [&](LongType k) {
      return count / ranges * k + std::min(k, count % ranges);
    };

    try {
      if (own < ranges) region.share([&] { body(boundary(own), boundary(own + 1)); });
    } catch (...) {
      if (!hasFailed.exchange(true)) failure = std::current_exception();
    }
  }

  region.end();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace sd
