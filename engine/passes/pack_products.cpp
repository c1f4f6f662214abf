#include <algorithm>

#include "engine/instructions/product.h"
#include "engine/passes/passes.h"
#include "engine/passes/rewriter.h"

namespace sd::engine {
namespace {

// Fewer would leave most of a panel empty.
constexpr LongType kFewestOutputs = 8;

/// For each value, whether it depends on no input.
std::vector<bool> findFixedValues(const Graph& graph) {
  std::vector<bool> isFixed(graph.values.size());
  for (std::size_t id = 0; id < isFixed.size(); ++id)
    isFixed[id] = graph.values[id].constant != nullptr;

  for (const Node& node : graph.nodes) {
    const Call* call = node.instruction->asCall();
    if (call == nullptr || !call->isPure()) continue;

    const bool hasFixedInputs =
        std::ranges::all_of(node.inputs, [&](ValueId id) { return isFixed[id]; });
    for (const ValueId id : node.outputs) isFixed[id] = hasFixedInputs;
  }
  return isFixed;
}

ValueId packProduct(Rewriter& graph, Match node) {
  const std::optional<DataType> type = graph.dtypeOf(node[1]);
  if (!node.is("linear_layer") || node.size() > 3 || !type || computeType(*type) != FLOAT32) {
    return kAbsent;
  }

  // A file may store its weights in 16 bits, and widen them as it runs.
  const Match cast = type == FLOAT32 ? graph.made(node[1], "cast_like", 2) : Match();
  const Constant* w = graph.constantOf(cast ? cast[0] : node[1]);
  if (w == nullptr || w->shape().rank() != 2 || w->shape().isEmpty() ||
      computeType(w->shape().dataType()) != FLOAT32) {
    return kAbsent;
  }

  if (w->shape().dims()[node.boolArg(0, true) ? 0 : 1] < kFewestOutputs) return kAbsent;

  const auto matrix = MatrixForm::of(*w, node.boolArg(0, true));
  const auto product = std::make_shared<Product>(matrix, *type);
  if (node.size() == 2) return graph.add(product, {node[0]});

  if (graph.facts(node[2]).dims == Symbols{Symbol::of(matrix->weights().outputs())}) {
    return graph.add(product, {node[0], node[2]});
  }
  return graph.call("add", {graph.add(product, {node[0]}), node[2]});
}

}  // namespace

void packProducts(Graph& graph) {
  // A product of constants is left to be folded.
  const std::vector<bool> isFixed = findFixedValues(graph);
  Rewriter::apply(graph, {[&](Rewriter& rewriter, Match node) {
                    return isFixed[node.output()] ? kAbsent : packProduct(rewriter, node);
                  }});
}

}  // namespace sd::engine
