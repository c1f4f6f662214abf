// Results do not depend on the vector target or the threads, and a prepared call is cheap.
#include <algorithm>

#include "every_op/generic_test.h"
#include "harness/allocations.h"
#include "harness/settings.h"

namespace sd::test {
namespace {

LongType elementCount(const Arrays& arrays) {
  LongType count = 0;
  for (const NDArray& array : arrays) count = std::max(count, array.lengthOf());
  return count;
}

/// The samples at a size where one of them has enough work for three threads.
std::vector<Sample> largeSamples(const std::string& op) {
  constexpr LongType kEnough = 3 * kGrain + 1;

  for (LongType size = 2 * kUsualSize;; size = 2 * size + 1) {
    std::vector<Sample> samples = usualSamples(op, size);

    LongType largest = 0;
    for (const Sample& sample : samples) {
      largest = std::max(
          {largest, elementCount(sample.call.inputs), elementCount(runAll(op, sample.call))});
    }
    if (largest >= kEnough || size >= kEnough) return samples;
  }
}

GENERIC_TEST(AgreesOnEveryVectorTarget, hasSamples) {
  const ScopedThreadCount serial(1);
  for (const LongType size : {1, 3, 8, 15, 16, 17, 32, 67}) {
    for (const Sample& sample : usualSamples(op, size)) {
      const Arrays expected = runAll(op, sample.call);
      forEachVectorTarget([&] { expectAlike(runAll(op, sample.call), expected, sample); });
    }
  }
}

GENERIC_TEST(AgreesOnOneAndThreeThreads, hasSamples) {
  const ScopedThreadCount serial(1);
  for (const Sample& sample : largeSamples(op)) {
    setThreadCount(1);
    const Arrays expected = runAll(op, sample.call);
    setThreadCount(3);
    const Arrays actual = runAll(op, sample.call);

    for (std::size_t k = 0; k < expected.size(); ++k) {
      EXPECT_TRUE(isEqual(actual.at(k), expected[k])) << textOf(sample.call);
    }
  }
}

GENERIC_TEST(AllocatesNothingWhenRunAgain, hasSamples) {
  const ScopedThreadCount serial(1);
  for (const Sample& sample : usualSamples(op)) {
    if (!sample.expects(Expectation::NoAllocationWhenRunAgain)) continue;

    Context block;
    load(block, sample.call);
    execute(op, block);
    execute(op, block);

    const std::size_t before = allocationCount();
    execute(op, block);
    const std::size_t allocations = allocationCount() - before;
    EXPECT_EQ(allocations, 0) << textOf(sample.call);
  }
}

}  // namespace
}  // namespace sd::test
