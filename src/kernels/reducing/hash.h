#pragma once

#include <cstdint>

#include "ndops/data_type.h"
#include "ndops/memory_pool.h"

namespace sd::kernels {

/// Java's Arrays.hashCode, in 64 bits, of each block of 32 values. T is std::int32_t or LongType.
template <class T>
PoolVector<LongType> hashBlocks(const T* values, LongType count);

}  // namespace sd::kernels
