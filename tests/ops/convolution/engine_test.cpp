// Each method of convolving, as a guest in the host's process.
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

#include "harness/routes.h"
#include "harness/settings.h"
#include "ops/convolution/windows.h"

namespace sd::test {
namespace {

Call gradientCall(const WindowCase& window, LongType channels) {
  return {.inputs = {wholeNumbers(window.inputDims(4, channels)).cast(FLOAT32),
                     wholeNumbers(window.kernelDims(32, channels)).cast(FLOAT32),
                     wholeNumbers(window.outputDims(4, 32)).cast(FLOAT32)},
          .ints = window.arguments({0, 1})};
}

/// For Winograd's method, for the direct one, and for im2col towards x.
std::vector<Call> callsOfEachMethod() {
  return {gradientCall({{{26, 3}, {26, 3}}}, 16), gradientCall({{{16, 4}, {16, 4}}}, 32),
          gradientCall({{{30, 5}, {30, 5}}}, 3)};
}

bool givesGradients(const Call& call, const Arrays& expected) {
  const Arrays actual = runAll("conv2d_bp", call);
  return isEqual(actual.at(0), expected.at(0)) && isEqual(actual.at(1), expected.at(1));
}

bool holdsInAChild(const std::function<bool()>& check) {
  const pid_t child = fork();
  if (child == 0) {
    constexpr unsigned kSecondsUntilHang = 120;
    alarm(kSecondsUntilHang);
    _exit(check() ? 0 : 1);
  }

  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

TEST(conv2d_bp, ReachesEachMethodWithTheCallsOfTheseTests) {
  const char* const methods[] = {"Winograd", "directly", "im2col"};
  const std::vector<Call> calls = callsOfEachMethod();
  for (std::size_t k = 0; k < calls.size(); ++k) {
    EXPECT_TRUE(takesRoute(methods[k], [&] { runAll("conv2d_bp", calls[k]); }));
  }
}

TEST(conv2d_bp, WorksInAChildAfterFork) {
  const ScopedThreadCount threads(3);
  for (const Call& call : callsOfEachMethod()) {
    const Arrays expected = runAll("conv2d_bp", call);
    EXPECT_TRUE(holdsInAChild([&] { return givesGradients(call, expected); })) << textOf(call);
  }
}

TEST(conv2d_bp, StartsNoMoreThreadsThanAllowed) {
  const auto countThreads = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  };

  const std::vector<Call> calls = callsOfEachMethod();
  for (const int allowed : {1, 3}) {
    EXPECT_TRUE(holdsInAChild([&] {
      const auto before = countThreads();
      setThreadCount(allowed);
      for (const Call& call : calls) runAll("conv2d_bp", call);
      // The team's leader only sleeps.
      return countThreads() - before == (allowed == 1 ? 0 : allowed);
    })) << allowed;
  }
}

TEST(conv2d_bp, TakesManyCallersAtOnce) {
  for (const Call& call : callsOfEachMethod()) {
    const Arrays expected = runAll("conv2d_bp", call);
    std::vector<std::jthread> callers;
    while (callers.size() < 8) {
      callers.emplace_back([&] { EXPECT_TRUE(givesGradients(call, expected)); });
    }
  }
}

TEST(conv2d_bp, AgreesOnEveryVectorTargetAndWithoutHelpers) {
  for (const Call& call : callsOfEachMethod()) {
    Context block;
    load(block, call);
    block.allowHelpers(false);
    execute("conv2d_bp", block);

    const Arrays plain = {block.output(0), block.output(1)};
    forEachVectorTarget([&] { EXPECT_TRUE(givesGradients(call, plain)) << textOf(call); });
  }
}

TEST(conv2d_bp, KeepsAnInfinityOutOfTheOtherTaps) {
  const NDArray x = f32.filled({1, 16, 16, 16}, 1);
  x.p(0, kInf);
  const Call call = {.inputs = {x, f32.zeros({3, 3, 16, 16}), f32.filled({1, 14, 14, 16}, 1)},
                     .ints = {3, 3, 1, 1, 0, 0, 1, 1, 0, 1}};

  const NDArray expected = f32.filled({3, 3, 16, 16}, 196);
  for (LongType filter = 0; filter < 16; ++filter) expected.p(filter, kInf);
  EXPECT_TRUE(isEqual(runAll("conv2d_bp", call).at(1), expected));
}

}  // namespace
}  // namespace sd::test
