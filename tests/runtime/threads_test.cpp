#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <fstream>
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

TEST_F(CpuQuota, IsAbsentWithoutALimit) {
  EXPECT_EQ(cpuQuota(root), std::nullopt);

  write("proc/self/cgroup", "0::/\n");
  write("sys/fs/cgroup/cpu.max", "max 100000\n");
  EXPECT_EQ(cpuQuota(root), std::nullopt);
}

}  // namespace
}  // namespace sd::test
