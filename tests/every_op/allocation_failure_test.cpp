// Whichever allocation fails, the caller hears of it, and nothing leaks.
#include <thread>

#include "every_op/generic_test.h"
#include "harness/allocations.h"
#include "harness/settings.h"

namespace sd::test {
namespace {

/// Returns whether the call got as far as that allocation. A new thread has no freed memory in
/// pool, and gives back all that it has when it ends.
bool runWithFailure(const std::string& op, const Call& call, int allocation) {
  bool hasFailed = false;
  std::thread([&] {
    watchThisThread();
    const AllocationFailure failure(allocation);
    try {
      runAll(op, call);
    } catch (const std::bad_alloc&) {
      EXPECT_TRUE(failure.hasHappened());
    }
    hasFailed = failure.hasHappened();
  }).join();
  return hasFailed;
}

GENERIC_TEST(SurvivesFailedAllocations, hasSamples) {
  const ScopedThreadCount threads(1);
  const std::vector<Sample> samples = usualSamples(op);
  ASSERT_FALSE(samples.empty());

  // The first run fills the caches that are meant to stay.
  const Call& call = samples.front().call;
  const Arrays expected = runAll(op, call);
  watchThisThread();
  const std::ptrdiff_t live = liveAllocationCount();

  int allocation = 0;
  while (runWithFailure(op, call, allocation)) ++allocation;

  EXPECT_EQ(liveAllocationCount(), live);
  EXPECT_GT(allocation, 0);
  expectAlike(runAll(op, call), expected, samples.front());
}

}  // namespace
}  // namespace sd::test
