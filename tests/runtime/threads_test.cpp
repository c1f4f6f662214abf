#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <filesystem>
#include <fstream>
#include <latch>
#include <thread>

#include "harness/op_test.h"
#include "harness/settings.h"
#include "threads/cpu_quota.h"

namespace sd::test {
namespace {

TEST(ParallelFor, CoversEachIndexOnce) {
  const ScopedThreadCount threads(3);
  for (const LongType count : {0, 1, 7, 8, 9, 100}) {
    std::vector<int> visits(count);
    parallel_for(count, 4, [&](LongType begin, LongType end) {
      EXPECT_GE(end - begin, std::min<LongType>(count, 4));
      for (LongType i = begin; i < end; ++i) ++visits[i];
    });
    EXPECT_EQ(visits, std::vector<int>(count, 1));
  }
}

TEST(ParallelFor, KeepsSmallAndNestedWorkOnItsThread) {
  const ScopedThreadCount threads(3);
  std::atomic<int> outerRanges = 0;

  parallel_for(3, 1, [&](LongType, LongType) {
    ++outerRanges;
    parallel_for(100, 1, [](LongType begin, LongType end) { EXPECT_EQ(end - begin, 100); });
  });
  EXPECT_EQ(outerRanges, 3);

  const auto caller = std::this_thread::get_id();
  parallel_for(100, kGrain,
               [&](LongType, LongType) { EXPECT_EQ(std::this_thread::get_id(), caller); });
}

TEST(ParallelFor, PassesAnExceptionToTheCaller) {
  const ScopedThreadCount threads(3);
  EXPECT_THROW(parallel_for(3, 1, [](LongType begin, LongType) { require(begin != 2, "no"); }),
               Error);
}

/// Runs `body` on two threads at once: the first range waits until another thread has begun one.
void onTwoThreads(const std::function<void()>& body) {
  const ScopedThreadCount threads(2);
  std::latch bothBegan(2);
  parallel_for(2, 1, [&](LongType, LongType) {
    bothBegan.arrive_and_wait();
    body();
  });
}

TEST(ParallelFor, GivesItsThreadsTheCallersFloatingPointMode) {
  for (const int rounding : {FE_UPWARD, FE_TONEAREST}) {
    std::fesetround(rounding);
    onTwoThreads([&] { EXPECT_EQ(std::fegetround(), rounding); });
  }
}

TEST(ParallelFor, LetsOthersTakeOverFromAThreadThatIsHeldUp) {
  constexpr LongType kCount = 64;
  const ScopedThreadCount threads(2);
  std::atomic<LongType> done = 0;

  parallel_for(kCount, 1, [&](LongType begin, LongType end) {
    while (begin == 0 && done < kCount - end) std::this_thread::yield();
    EXPECT_LT(end - begin, kCount / 2);
    done += end - begin;
  });
  EXPECT_EQ(done, kCount);
}

TEST(ParallelFor, GrowsItsTeamWithTheThreadCount) {
  for (const int count : {2, 6, 3, 9}) {
    const ScopedThreadCount threads(count);
    std::latch allBegan(count);
    std::atomic<int> ranges = 0;
    parallel_for(count, 1, [&](LongType, LongType) {
      allBegan.arrive_and_wait();
      ++ranges;
    });
    EXPECT_EQ(ranges, count);
  }
}

TEST(ThreadCount, RefusesAbsurdValues) {
  EXPECT_THROW(setThreadCount(-1), Error);
  EXPECT_THROW(setThreadCount(1 << 20), Error);
}

class CpuQuota : public testing::Test {
 protected:
  ~CpuQuota() override { std::filesystem::remove_all(root); }

  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text;
  }

  const std::filesystem::path root = testing::TempDir() + "ndops-quota-" + std::to_string(getpid());
};

TEST_F(CpuQuota, IsTheTightestOfTheNestedGroups) {
  write("proc/self/cgroup", "0::/outer/inner\n");
  write("sys/fs/cgroup/outer/cpu.max", "250000 100000\n");
  write("sys/fs/cgroup/outer/inner/cpu.max", "max 100000\n");
  EXPECT_EQ(cpuQuota(root), 3);
}

TEST_F(CpuQuota, IsFoundWhereTheControllersAreListedInAnotherOrder) {
  write("proc/self/cgroup", "4:cpuset:/\n3:cpuacct,cpu:/job\n");
  write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "200000\n");
  write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cpuQuota(root), 2);
}

TEST_F(CpuQuota, IsAbsentWithoutALimit) {
  EXPECT_EQ(cpuQuota(root), std::nullopt);

  write("proc/self/cgroup", "0::/\n");
  write("sys/fs/cgroup/cpu.max", "max 100000\n");
  EXPECT_EQ(cpuQuota(root), std::nullopt);
}

}  // namespace
}  // namespace sd::test
