#pragma once

#include "engine/graph.h"

namespace sd::engine {

/// What follows for the outputs of a call from the facts of its inputs, where some extents vary.
/// Passes use it to find patterns. Of an op that it has no rule for, it knows nothing.
void inferFacts(Graph& graph, const Node& node);

}  // namespace sd::engine
