// Cuts a loop into chunks, which the caller and the team's idle members take from counters.
#include "ndops/parallel.h"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <exception>

#include "threads/team.h"
#include "threads/thread_count.h"

namespace sd {
namespace {

// Enough for the others to make up for a slow thread, and few enough to keep ranges long.
constexpr LongType kChunksPerThread = 4;

/// The threads that are in a loop of their own. Each takes a member's place in the thread count.
constinit std::atomic<int> callers = 0;
constinit thread_local bool isCaller = false;

[[gnu::constructor]] void prepareForForks() {
  pthread_atfork(nullptr, nullptr, [] { callers = isCaller ? 1 : 0; });
}

struct CallerScope {
  CallerScope() {
    isCaller = true;
    callers.fetch_add(1, std::memory_order_relaxed);
  }
  CallerScope(const CallerScope&) = delete;
  CallerScope& operator=(const CallerScope&) = delete;
  ~CallerScope() {
    callers.fetch_sub(1, std::memory_order_relaxed);
    isCaller = false;
  }
};

/// Where part `index` begins if `count` items are divided evenly.
LongType boundary(LongType count, LongType parts, LongType index) {
  return count / parts * index + count % parts * index / parts;
}

/// Each thread starts on its own share of the chunks, so that from loop to loop it meets the data
/// that is in its cache. It then helps with the other shares.
class Loop {
 public:
  Loop(LongType count, LongType grain, int threads, FunctionRef<void(LongType, LongType)> body)
      : body_(body), count_(count) {
    const LongType mostChunks = count / std::max<LongType>(grain, 1);
    threads_ = static_cast<int>(std::min<LongType>(threads, mostChunks));
    chunks_ = std::min(mostChunks / threads_, kChunksPerThread) * threads_;
    shareCount_ = std::min(threads_, kMostShares);
    for (int k = 0; k < shareCount_; ++k) shares_[k].next = boundary(chunks_, shareCount_, k);
  }

  int threads() const { return threads_; }

  /// Runs chunks until none is left, or `goesOn()` is false.
  void work(int member, FunctionRef<bool()> goesOn) noexcept {
    try {
      for (int turn = 0; turn < shareCount_; ++turn) {
        const int share = (member + turn) % shareCount_;
        const LongType end = boundary(chunks_, shareCount_, share + 1);
        std::atomic_ref next(shares_[share].next);

        while (next.load(std::memory_order_relaxed) < end) {
          if (hasFailed_ || !goesOn()) return;
          const LongType chunk = next.fetch_add(1, std::memory_order_relaxed);
          if (chunk >= end) break;
          body_(boundary(count_, chunks_, chunk), boundary(count_, chunks_, chunk + 1));
        }
      }
    } catch (...) {
      if (!hasFailed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  void rethrowFailure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  static constexpr int kMostShares = 64;

  struct alignas(64) Share {
    LongType next;
  };

  FunctionRef<void(LongType, LongType)> body_;
  LongType count_;
  LongType chunks_;
  int threads_;
  int shareCount_;
  std::atomic<bool> hasFailed_ = false;
  std::exception_ptr failure_;
  Share shares_[kMostShares];
};

}  // namespace

bool isInParallelLoop() {
  return isCaller || omp_in_parallel() != 0;
}

void detail::runOnThreads(LongType count, LongType grain,
                          FunctionRef<void(LongType, LongType)> body) {
  const int allowed = availableThreads();
  const int threads = allowed > 1 ? std::min(allowed, team::grow(allowed)) : 1;
  if (threads == 1) return body(0, count);

  const CallerScope scope;
  const auto memberLimit = [=] {
    return std::min(threads, allowed + 1 - callers.load(std::memory_order_relaxed));
  };

  // Such as rounding, and flushing subnormal numbers.
  femode_t floatingPointMode;
  fegetmode(&floatingPointMode);

  Loop loop(count, grain, threads, body);
  const auto help = [&](int member) {
    fesetmode(&floatingPointMode);
    loop.work(member, [&] { return member < memberLimit(); });
  };

  {
    // Members who are busy with another caller's loop may be free after any chunk.
    team::Job job(help);
    loop.work(0, [&] {
      job.recruit(loop.threads() - 1, memberLimit());
      return true;
    });
  }
  loop.rethrowFailure();
}

}  // namespace sd
