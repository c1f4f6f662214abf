#include "engine/instructions/product.h"
#include "engine/passes/passes.h"
#include "engine/passes/rewriter.h"

namespace sd::engine {
namespace {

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

  // A product of constants is folded.
  if (graph.constantOf(node[0]) != nullptr) return kAbsent;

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
  Rewriter::apply(graph, {&packProduct});
}

}  // namespace sd::engine
