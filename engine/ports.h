#pragma once

#include "engine/instructions/instruction.h"

namespace sd::engine {

/// Throws unless `value` is absent or is what the file says of the input, which the passes rely on.
void checkInput(const ModelPort& port, const Value& value);

}  // namespace sd::engine
