#pragma once

#include <cstddef>

namespace sd::test {

/// How often this process has called operator new, which linking allocations.cpp replaces.
std::size_t allocationCount();

}  // namespace sd::test
