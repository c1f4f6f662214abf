#pragma once

#include <cstddef>

namespace sd::test {

/// How often this process has called operator new, which linking allocations.cpp replaces.
std::size_t allocationCount();

/// How many of those blocks have not been deleted.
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
