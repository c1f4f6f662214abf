#pragma once

#include "engine/saving/loaded_part.h"
#include "graph/definition.h"

namespace sd::graph {

/// For its weights, and its file's Constant nodes. It borrows the graph.
engine::ConstantLookup constantsOf(const Definition& graph);

}  // namespace sd::graph
