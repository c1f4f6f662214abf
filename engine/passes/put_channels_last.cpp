#include "engine/passes/passes.h"
#include "engine/passes/rewriter.h"

namespace sd::engine {
namespace {

// Fewer fill no vector, and are better off in planes.
constexpr LongType kFewestChannels = 8;

ValueId convolveToChannelsLast(Rewriter& graph, Match node) {
  const std::optional<Dims> filters = graph.facts(node[1]).fixedDims();
  if (!node.is("convolution") || !filters || filters->empty() || (*filters)[0] < kFewestChannels) {
    return kAbsent;
  }
  return graph.add(node.call()->withChannelsLast(), node.node().inputs);
}

}  // namespace

void putChannelsLast(Graph& graph) {
  Rewriter::apply(graph, {&convolveToChannelsLast});
}

}  // namespace sd::engine
