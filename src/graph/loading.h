#pragma once

#include "formats/onnx/source.h"
#include "graph/definition.h"

namespace sd::graph {

/// Its errors do not name the file, and may be std::runtime_errors.
std::shared_ptr<Definition> readFile(ndops::onnx::Source& source);

}  // namespace sd::graph
