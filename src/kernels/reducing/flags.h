// Runs of bytes that are each 0 or 1, as comparisons give them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ndops/data_type.h"

namespace sd::kernels {

/// How many of `length` flags are set.
LongType countFlags(const std::byte* flags, LongType length);

/// Makes each of `length` bytes from eight flags, with the first in the highest bit.
void packFlags(const std::byte* flags, LongType length, std::uint8_t* bytes);

}  // namespace sd::kernels
