#pragma once

#include "engine/onnx/scope.h"

namespace sd::engine {

/// Refuses a file that has unsupported operators, or is past the limits once its functions are
/// inlined, before any of it is lowered.
void survey(const Import& import);

}  // namespace sd::engine
