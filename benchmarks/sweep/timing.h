#pragma once

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <optional>

namespace sd::sweep {

/// The quickest of the runs that fit a few milliseconds, in seconds. There are at least two.
template <class Work>
double bestTime(const Work& work) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::milliseconds(8);

  auto best = Clock::duration::max();
  for (int runs = 0; runs < 2 || Clock::now() < deadline; ++runs) {
    const auto start = Clock::now();
    work();
    best = std::min(best, Clock::now() - start);
  }
  return std::chrono::duration<double>(best).count();
}

/// What `measure` gives in a silent child process. Nothing if that throws, crashes or takes too
/// long.
template <class Measure>
auto inIsolation(unsigned seconds, const Measure& measure) -> std::optional<decltype(measure())> {
  decltype(measure()) result;
  int ends[2];
  if (pipe(ends) != 0) return std::nullopt;

  const pid_t child = fork();
  if (child == 0) {
    const int silence = open("/dev/null", O_WRONLY);
    dup2(silence, STDOUT_FILENO);
    dup2(silence, STDERR_FILENO);
    alarm(seconds);
    try {
      result = measure();
      _exit(write(ends[1], &result, sizeof result) > 0 ? 0 : 1);
    } catch (...) {
      _exit(1);
    }
  }

  close(ends[1]);
  const bool isWhole = read(ends[0], &result, sizeof result) == sizeof result;
  close(ends[0]);
  waitpid(child, nullptr, 0);
  return isWhole ? std::optional(result) : std::nullopt;
}

}  // namespace sd::sweep
