// What the library holds of the host's threads and memory, and how it fares when they run out.
#include <malloc.h>
#include <sys/resource.h>

#include <fstream>
#include <latch>
#include <semaphore>
#include <thread>

#include "harness/child_process.h"
#include "harness/settings.h"
#include "host/workloads.h"

namespace sd::test {
namespace {

constexpr std::size_t kMegabyte = 1 << 20;

class HostLimits : public testing::Test {
  void SetUp() override {
    if (kIsSanitized) GTEST_SKIP() << "the sanitizer has its own allocator and address space";
  }
};

std::size_t bytesInUse() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

void leaveAddressSpace(std::size_t bytes) {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t most = pages * getpagesize() + bytes;
  const rlimit limit = {most, most};
  ASSERT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
}

TEST_F(HostLimits, IdleCallersShareOneBudgetOfThreadsAndMemory) {
  inChildProcess([] {
    constexpr int kCallers = 12;
    setThreadCount(4);
    const Call call = {.inputs = {f32.zeros({10 << 20})}};
    const std::size_t before = bytesInUse();

    std::latch release(1);
    std::counting_semaphore<kCallers> served(0);
    std::vector<std::jthread> callers;
    while (callers.size() < kCallers) {
      callers.emplace_back([&] {
        run("tanh", call);
        served.release();
        release.wait();
      });
      served.acquire();
    }

    EXPECT_LE(threadsOfProcess(), 1 + kCallers + 4);
    EXPECT_LE(bytesInUse(), before + 200 * kMegabyte);
    release.count_down();
  });
}

TEST_F(HostLimits, EverNewShapesLeaveNothingBehind) {
  const NDArray weights = f32.filled({5, 16, 16}, 1);
  const auto convolve = [&](LongType length) {
    run("conv1d", {.inputs = {f32.zeros({1, length, 16}), weights}, .ints = {5, 1, 2, 1, 0, 1, 0}});
  };

  convolve(8200);
  const std::size_t before = bytesInUse();
  for (LongType length = 8200; length < 8300; ++length) convolve(length);
  EXPECT_LT(bytesInUse(), before + 4 * kMegabyte);
}

TEST_F(HostLimits, RunsWithoutThreadsThatTheSystemRefuses) {
  inChildProcess([] {
    constexpr uid_t kUnusedUser = 54321;
    const rlimit one = {1, 1};
    ASSERT_EQ(setrlimit(RLIMIT_NPROC, &one), 0);
    ASSERT_TRUE(getuid() != 0 || setuid(kUnusedUser) == 0) << "root is exempt from the limit";

    setThreadCount(3);
    expectLargeOpsToWork();
    EXPECT_EQ(threadsOfProcess(), 1);
  });
}

TEST_F(HostLimits, RunsWithAsManyThreadsAsThereIsRoomFor) {
  inChildProcess([] {
    setThreadCount(1000);
    leaveAddressSpace(400 * kMegabyte);
    expectLargeOpsToWork();
    EXPECT_LT(threadsOfProcess(), 1000);
  });
}

TEST_F(HostLimits, ReportsThatMemoryHasRunOut) {
  inChildProcess([] {
    setThreadCount(1);
    const Call call = {.inputs = {f32.zeros({5000, 5000})}};
    leaveAddressSpace(kMegabyte);
    EXPECT_THROW(run("lu", call), std::bad_alloc);
    EXPECT_TRUE(
        isEqual(run("matrix_determinant", {.inputs = {positiveDefinite(1)}}), f32.scalar(2)));
  });
}

TEST_F(HostLimits, FreesAnArrayWhenTheHeapIsFull) {
  inChildProcess([] {
    NDArray array = f32.zeros({1000});
    std::thread([&] {
      leaveAddressSpace(0);
      for (std::size_t size = kMegabyte; size >= 8; size -= size > 1024 ? size / 2 : 8) {
        for (void* volatile block = &size; block != nullptr;) block = std::malloc(size);
      }
      array = NDArray();
    }).join();
    EXPECT_TRUE(array.isEmpty());
  });
}

}  // namespace
}  // namespace sd::test
