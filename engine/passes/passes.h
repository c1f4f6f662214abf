// The rewrites of a graph. None changes a result.
#pragma once

#include "engine/graph.h"

namespace sd::engine {

/// Gives equal small constants one value, and so too equal pure calls of equal inputs.
void mergeDuplicates(Graph& graph);

/// Runs each pure call whose inputs are known, and else asks for its shapes if theirs are known. So
/// what depends only on constants and fixed shapes becomes a constant.
void foldConstants(Graph& graph);

struct Passes {
  void apply(Graph& graph) const {
    if (merges) mergeDuplicates(graph);
    if (folds) foldConstants(graph);
  }

  bool merges = true;
  bool folds = true;
};

}  // namespace sd::engine
