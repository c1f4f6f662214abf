#include <unordered_set>

#include "engine/instructions/growing_cache.h"
#include "engine/passes/passes.h"
#include "engine/passes/rewriter.h"

namespace sd::engine {

void growCaches(Graph& graph) {
  const std::unordered_set<ValueId> inputs(graph.inputs.begin(), graph.inputs.end());
  const std::unordered_set<ValueId> outputs(graph.outputs.begin(), graph.outputs.end());

  // A cache is an input of varying length that is extended, read, and handed back.
  const auto appendInPlace = [&](Rewriter& rewriter, Match node) {
    const bool joinsTimes =
        node.is("concatenate", 2) && (node.intArg(0, 0) == 2 || node.intArg(0, 0) == -2);
    if (!joinsTimes && !node.is("extend_cache", 4)) return kAbsent;

    const ValueFacts past = rewriter.facts(node[0]);
    if (past.rank() != 4 || (*past.dims)[2].isNumber() || !inputs.contains(node[0]) ||
        !outputs.contains(node.output()) || rewriter.hasOneUse(node.output())) {
      return kAbsent;
    }
    return rewriter.add(makeGrowingCache(node.node().instruction), node.node().inputs);
  };
  Rewriter::apply(graph, {appendInPlace});
}

}  // namespace sd::engine
