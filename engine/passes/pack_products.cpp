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

/// Small matrices are not worth the loss, and the logits of a vocabulary suffer most from 4 bits.
Quantization quantisationOf(const Constant& w, bool areOutputsFirst, Quantization wanted) {
  constexpr LongType kVocabularyRatio = 16;
  if (wanted == Quantization::None || w.isSmall()) return Quantization::None;

  const LongType outputs = w.shape().dims()[areOutputsFirst ? 0 : 1];
  return outputs >= kVocabularyRatio * (w.shape().length() / outputs) ? Quantization::Int8 : wanted;
}

/// Rows are then looked up in the packed form, which a product may share.
void quantiseEmbeddings(const Graph& graph) {
  // Tables of positions or of rotations have fewer rows or columns, and need their precision.
  constexpr LongType kFewestTokens = 4096 + 1;
  constexpr LongType kFewestFeatures = 128 + 1;

  for (const Node& node : graph.nodes) {
    const Match take(&node);
    if (!take.is("take", 2) || take.intArg(0, 0) != 0) continue;

    const Constant* table = graph.values[take[0]].constant.get();
    if (table == nullptr || table->shape().rank() != 2 || graph.values[take[1]].constant) continue;

    const Shape& shape = table->shape();
    if (isFloat(shape.dataType()) && shape.dataType() != DOUBLE &&
        shape.dims()[0] >= kFewestTokens && shape.dims()[1] >= kFewestFeatures) {
      MatrixForm::of(*table, true, Quantization::Int8);
    }
  }
}

ValueId packProduct(Rewriter& graph, Match node, Quantization wanted) {
  // A float32 x takes 16-bit weights too.
  const std::optional<DataType> type =
      graph.dtypeOf(node[graph.dtypeOf(node[0]) == FLOAT32 ? 0 : 1]);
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

  const bool areOutputsFirst = node.boolArg(0, true);
  const auto matrix =
      MatrixForm::of(*w, areOutputsFirst, quantisationOf(*w, areOutputsFirst, wanted));
  const auto product = std::make_shared<Product>(matrix, *type);
  if (node.size() == 2) return graph.add(product, {node[0]});

  if (graph.facts(node[2]).dims == Symbols{Symbol::of(matrix->weights().outputs())}) {
    return graph.add(product, {node[0], node[2]});
  }
  return graph.call("add", {graph.add(product, {node[0]}), node[2]});
}

void packProductsAs(Graph& graph, Quantization wanted) {
  if (wanted != Quantization::None) quantiseEmbeddings(graph);

  // A product of constants is left to be folded.
  const std::vector<bool> isFixed = findFixedValues(graph);
  Rewriter::apply(graph, {[&](Rewriter& rewriter, Match node) {
                    return isFixed[node.output()] ? kAbsent : packProduct(rewriter, node, wanted);
                  }});
}

}  // namespace

void packProducts(Graph& graph) {
  packProductsAs(graph, Quantization::None);
}

void quantiseProductsToInt8(Graph& graph) {
  packProductsAs(graph, Quantization::Int8);
}

void quantiseProductsToInt4(Graph& graph) {
  packProductsAs(graph, Quantization::Int4);
}

}  // namespace sd::engine
