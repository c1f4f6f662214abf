#include "blas/vendor_call.h"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <thread>

namespace sd::blas {
namespace {

// OpenBLAS has a fixed stock of buffers for its callers and threads, and prints when it runs out.
constexpr int kMostCallers = 32;
constexpr int kMostThreads = 16;

std::atomic<int> callers = 0;

// It keeps one thread count for the whole process, so only one call at a time may use several.
std::atomic<bool> isTeamAtWork = false;

[[gnu::constructor]] void forgetCallersInChildren() {
  pthread_atfork(nullptr, nullptr, [] {
    callers = 0;
    isTeamAtWork = false;
  });
}

}  // namespace

VendorCall::VendorCall(Threads threads) : hostThreadCount_(omp_get_max_threads()) {
  while (callers.fetch_add(1) >= kMostCallers) {
    callers.fetch_sub(1);
    std::this_thread::yield();
  }

  if (threads == Threads::Team && !isTeamAtWork.exchange(true)) team_.emplace();
  omp_set_num_threads(team_ ? std::min(team_->size(), kMostThreads) : 1);
}

VendorCall::~VendorCall() {
  omp_set_num_threads(hostThreadCount_);
  if (team_) isTeamAtWork = false;
  callers.fetch_sub(1);
}

}  // namespace sd::blas
