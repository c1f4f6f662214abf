// Forks and threads of the host, around each of the libraries that bring threads of their own.
#include <thread>

#include "harness/child_process.h"
#include "harness/op_test.h"
#include "harness/settings.h"

namespace sd::test {
namespace {

void expectLargeOpsToWork() {
  const NDArray twos = f32.filled({128, 512}, 2);
  EXPECT_TRUE(run("cube", {.inputs = {twos}}).equalsTo(f32.filled({128, 512}, 8)));

  for (const auto& maker : {f32, f64}) {
    const NDArray ones = maker.filled({160, 160}, 1);
    EXPECT_TRUE(run("matmul", {.inputs = {ones, ones}}).equalsTo(maker.filled({160, 160}, 160)));

    const Call convolution = {
        .inputs = {maker.filled({4, 16, 18, 18}, 1), maker.filled({3, 3, 16, 16}, 1)},
        .ints = {3, 3, 1, 1, 0, 0, 1, 1, 0}};
    EXPECT_TRUE(run("conv2d", convolution).equalsTo(maker.filled({4, 16, 16, 16}, 144)));
  }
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

TEST(Host, MayCallFromEightThreadsAtOnce) {
  const ScopedThreadCount threads(3);
  std::vector<std::jthread> callers;
  for (int k = 0; k < 8; ++k) {
    callers.emplace_back([] {
      for (int round = 0; round < 3; ++round) expectLargeOpsToWork();
    });
  }
}

}  // namespace
}  // namespace sd::test
