// Process-wide settings that a test changes for a while.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "ndops/ndops.h"
#include "ndops/parallel.h"

namespace sd::test {

class ScopedThreadCount {
 public:
  explicit ScopedThreadCount(int count) { setThreadCount(count); }
  ScopedThreadCount(const ScopedThreadCount&) = delete;
  ScopedThreadCount& operator=(const ScopedThreadCount&) = delete;
  ~ScopedThreadCount() { setThreadCount(0); }
};

/// Calls `body` under each vector target that this processor runs.
template <class Body>
void forEachVectorTarget(const Body& body) {
  struct Restorer {
    ~Restorer() { ndops_error_free(ndops_set_vector_target(original.c_str())); }
    std::string original = ndops_vector_target();
  } const restorer;

  for (const char* target : {"baseline", "avx2", "avx512"}) {
    if (ndops_error* unsupported = ndops_set_vector_target(target)) {
      ndops_error_free(unsupported);
      continue;
    }
    SCOPED_TRACE(target);
    body();
  }
}

}  // namespace sd::test
