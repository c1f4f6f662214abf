// Kernels compute in float32, so a 16-bit model would round and widen every value on its way from
// one step to the next. Here a layer gives float32, and the rounding moves on past the steps that
// follow. The casts that the file itself has stay where they are.
#include <algorithm>
#include <map>

#include "engine/passes/passes.h"
#include "engine/passes/rewriter.h"
#include "engine/session.h"

namespace sd::engine {
namespace {

// Beside the formulas, these give in float32 what they give in 16 bits, but for the rounding.
constexpr std::string_view kWidenedOps[] = {"view", "permute", "layer_normalization", "rms_norm"};

class Widener {
 public:
  bool hasChangedAnything() const { return !unrounded_.empty(); }

  ValueId rewrite(Rewriter& graph, Match node) {
    if (node.is("extents", 1) && unrounded_.contains(node[0])) {
      return graph.add(node.node().instruction, {unrounded_[node[0]]});
    }

    const DataType type = graph.dtypeOf(node.output()).value_or(FLOAT32);
    if (!isHalfPrecision(type) || graph.dtypeOf(node[0]) != type) return kAbsent;

    const bool isLayer = node.is("linear_layer") && graph.constantOf(node[1]) != nullptr;
    if (!isLayer && !followsWideValues(node)) return kAbsent;

    Ids inputs = node.node().inputs;
    for (int k = 0; k < node.size(); ++k) {
      const bool areWeights = isLayer && k == 1;
      if (graph.dtypeOf(node[k]) == type && !areWeights) inputs[k] = widened(graph, node[k]);
    }
    const ValueId wide = graph.add(node.node().instruction, inputs);
    const ValueId narrow = cast(graph, wide, type);
    unrounded_[narrow] = wide;
    return narrow;
  }

 private:
  static ValueId cast(Rewriter& graph, ValueId value, DataType type) {
    return graph.call("cast_like", {value, graph.constant(NDArray(Shape::vector(type, 0)))});
  }

  bool followsWideValues(Match node) {
    const auto isWide = [&](ValueId id) { return unrounded_.contains(id); };
    if (node.call() == nullptr || std::ranges::none_of(node.node().inputs, isWide)) return false;

    // A cache of 16-bit keys and values is not worth a copy.
    if (node.is("attend")) return isWide(node[1]) && isWide(node[2]);
    return std::ranges::count(kWidenedOps, node.call()->name()) > 0 ||
           node.call()->formula(node.size(), session_).kernel != nullptr;
  }

  ValueId widened(Rewriter& graph, ValueId value) {
    if (const auto found = unrounded_.find(value); found != unrounded_.end()) return found->second;

    const auto [entry, isNew] = casts_.try_emplace(value);
    if (isNew) entry->second = cast(graph, value, FLOAT32);
    return entry->second;
  }

  std::map<ValueId, ValueId> unrounded_;
  std::map<ValueId, ValueId> casts_;
  Session session_;
};

}  // namespace

void widenActivations(Graph& graph) {
  Widener widener;
  Rewriter::apply(
      graph, {[&](Rewriter& rewriter, Match node) { return widener.rewrite(rewriter, node); }});
  if (widener.hasChangedAnything()) foldSmallConstants(graph);
}

}  // namespace sd::engine
