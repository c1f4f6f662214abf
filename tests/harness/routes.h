// For a test that is meant for one route through the library, so that retuning cannot empty it.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "ndops/ndops.h"

namespace sd::test {

/// Whether the debug log shows `route` while `body` runs.
template <class Body>
testing::AssertionResult takesRoute(const std::string& route, const Body& body) {
  testing::internal::CaptureStderr();
  ndops_error_free(ndops_set_log_level("debug"));
  body();
  ndops_error_free(ndops_set_log_level("off"));

  const std::string log = testing::internal::GetCapturedStderr();
  if (log.find(route) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the log lacks '" << route << "':\n" << log;
}

}  // namespace sd::test
