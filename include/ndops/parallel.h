#pragma once

#include "ndops/data_type.h"
#include "ndops/export.h"
#include "ndops/function_ref.h"

namespace sd {

/// The least work worth a thread, in elements of a cheap operation such as an addition.
inline constexpr LongType kGrain = 16384;

/// The grain for items that each cost as much as `cost` such elements.
constexpr LongType grainFor(LongType cost) {
  return cost >= kGrain ? 1 : kGrain / (cost > 1 ? cost : 1);
}

/// How many threads a call may use: the count last set, else OMP_NUM_THREADS, else the processors
/// that affinity and the container's quota allow.
NDOPS_API int threadCount();

/// For the whole process. 0 restores the default.
NDOPS_API void setThreadCount(int count);

namespace detail {
NDOPS_API void runOnThreads(LongType count, LongType grain,
                            FunctionRef<void(LongType, LongType)> body);
}

/// Calls `body(begin, end)` on disjoint ranges that cover [0, count), on several threads at
/// once. None is shorter than `grain`, and a thread may get several. An exception in `body` reaches
/// the caller. A nested call runs serially.
///
/// The ranges depend on the number of threads, so a result must not depend on them.
template <class Body>
void parallel_for(LongType count, LongType grain, const Body& body) {
  if (count / 2 >= grain && count > 1) {
    detail::runOnThreads(count, grain, body);
  } else if (count > 0) {
    body(LongType{0}, count);
  }
}

}  // namespace sd
