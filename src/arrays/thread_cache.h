// Each thread's freed blocks. All threads together keep no more than one budget: a thread that
// needs room takes it from those that have been idle.
#pragma once

#include "arrays/free_lists.h"

namespace sd::thread_cache {

/// Null if the calling thread has no such block.
void* take(SizeClass size) noexcept;

/// Keeps the block or frees it. This works even when no memory is left.
void put(void* block, SizeClass size) noexcept;

}  // namespace sd::thread_cache
