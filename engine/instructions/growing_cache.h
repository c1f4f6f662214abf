// A decoder hands back its cache of keys or values, [B, H, T, D], and gets it as an input of the
// next run. So that result is a view of memory with room for more times. If the very same view
// comes back, and nothing has been appended to it yet, the new rows go into that room. No element
// that an earlier result shows is ever written.
#pragma once

#include <memory>

#include "engine/instructions/instruction.h"

namespace sd::engine {

/// `call` is one of concatenate along the times or of extend_cache, and does whatever is not a
/// plain appending.
std::shared_ptr<Instruction> makeGrowingCache(std::shared_ptr<const Instruction> call);

/// Whether `array` is such a result.
bool isGrowingCache(const NDArray& array);

}  // namespace sd::engine
