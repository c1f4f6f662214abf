#pragma once

#include <algorithm>

#include "ndops/parallel.h"

namespace sd {

inline constexpr int kMaxThreads = 1024;

bool isInParallelLoop();

/// The most threads that a parallel_for would use here.
inline int availableThreads() {
  return isInParallelLoop() ? 1 : threadCount();
}

/// `grain`, raised so that parallel_for makes no more ranges than there are threads. It is for a
/// body with a high cost for each range, such as a pass over all of a layer's weights.
inline LongType oneRangePerThread(LongType count, LongType grain) {
  return std::max(grain, count / threadCount());
}

}  // namespace sd
