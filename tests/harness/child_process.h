#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

namespace sd::test {

#ifdef NDOPS_SANITIZED
inline constexpr bool kIsSanitized = true;
#else
inline constexpr bool kIsSanitized = false;
#endif

/// Runs `body` in a forked child, which must neither fail an expectation, nor crash, nor hang.
template <class Body>
void inChildProcess(const Body& body) {
  constexpr unsigned kSecondsForAHang = 120;

  std::fflush(nullptr);
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) {
    alarm(kSecondsForAHang);
    [&]() noexcept { body(); }();
    std::fflush(nullptr);
    _exit(testing::Test::HasFailure() ? 1 : 0);
  }

  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0) << "the child failed, or was ended by a signal";
}

}  // namespace sd::test
