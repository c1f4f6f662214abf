#pragma once

#include <cstddef>

namespace sd::test {

/// How often this process has called operator new, which linking allocations.cpp replaces.
std::size_t allocationCount();

/// Has liveAllocationCount() follow this thread from now until its last destructor has run.
void watchThisThread();

/// How many more blocks the watched threads have allocated than they have deleted.
std::ptrdiff_t liveAllocationCount();

/// Makes one of this thread's next allocations throw; 0 is the very next.
class AllocationFailure {
 public:
  explicit AllocationFailure(int allocation);
  AllocationFailure(const AllocationFailure&) = delete;
  AllocationFailure& operator=(const AllocationFailure&) = delete;
  ~AllocationFailure();

  bool hasHappened() const;
};

}  // namespace sd::test
