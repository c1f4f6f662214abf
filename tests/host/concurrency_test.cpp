// Forks and threads of the host.
#include <cstdlib>
#include <thread>

#include "harness/child_process.h"
#include "harness/settings.h"
#include "host/workloads.h"

namespace sd::test {
namespace {

/// Threads that factorise until they are destroyed, from before this returns.
std::vector<std::jthread> startFactorising() {
  std::vector<std::jthread> threads;
  for (const LongType order : {4, 300}) {
    run("lu", {.inputs = {positiveDefinite(order)}});
    threads.emplace_back([order](const std::stop_token& stop) {
      const Call call = {.inputs = {positiveDefinite(order)}};
      while (!stop.stop_requested()) run("lu", call);
    });
  }
  return threads;
}

TEST(Host, MayForkAfterAParallelCall) {
  const ScopedThreadCount threads(3);
  expectLargeOpsToWork();

  inChildProcess([] {
    expectLargeOpsToWork();
    inChildProcess(expectLargeOpsToWork);
  });
  expectLargeOpsToWork();
}

TEST(Host, MayForkWhileOtherThreadsAreInOps) {
  if (kIsSanitized) GTEST_SKIP() << "the sanitizer's allocator is not safe across forks";

  const ScopedThreadCount threads(3);
  const std::vector<std::jthread> busy = startFactorising();
  for (int round = 0; round < 10; ++round) inChildProcess(expectLargeOpsToWork);
}

TEST(Host, MayExitWhileOtherThreadsAreInOps) {
  if (kIsSanitized) GTEST_SKIP() << "the leak check would report what those threads hold";

  for (int round = 0; round < 10; ++round) {
    inChildProcess([] {
      const std::vector<std::jthread> busy = startFactorising();
      expectLargeOpsToWork();
      std::exit(testing::Test::HasFailure() ? 1 : 0);
    });
  }
}

TEST(Host, MayCallFromEightThreadsAtOnce) {
  const ScopedThreadCount threads(3);
  std::vector<std::jthread> callers;
  for (int k = 0; k < 8; ++k) {
    callers.emplace_back([] {
      for (int round = 0; round < 3; ++round) expectLargeOpsToWork();
    });
  }
}

TEST(Host, MayChangeTheVectorTargetDuringOps) {
  const ScopedThreadCount threads(3);
  const std::jthread switcher([](const std::stop_token& stop) {
    while (!stop.stop_requested()) forEachVectorTarget([] { std::this_thread::yield(); });
  });
  for (int round = 0; round < 10; ++round) expectLargeOpsToWork();
}

}  // namespace
}  // namespace sd::test
