#include <numeric>
#include <unordered_map>

#include "engine/instructions/call.h"
#include "engine/passes/passes.h"

namespace sd::engine {
namespace {

constexpr LongType kLongestMergedConstant = 64;

template <class T>
std::string_view bytesOf(const T* values, std::size_t count) {
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

void findEqualConstants(const Graph& graph, std::vector<ValueId>& survivors) {
  std::unordered_map<std::string, ValueId> seen;
  for (ValueId id = 0; id < std::ssize(graph.values); ++id) {
    const ValueFacts& facts = graph.values[id];
    if (!facts.constant || !facts.constant->isSmall()) continue;

    const NDArray& array = facts.constant->value()->tensor();
    if (array.lengthOf() > kLongestMergedConstant || array.isS() || !array.shape().isContiguous())
      continue;

    std::string key(bytesOf(array.shapeInfo(), array.shape().infoLength()));
    key += bytesOf(array.bytes(), array.lengthOf() * array.sizeOfT());
    survivors[id] = seen.try_emplace(std::move(key), id).first->second;
  }
}

}  // namespace

void mergeDuplicates(Graph& graph) {
  std::vector<ValueId> survivors(graph.values.size());
  std::iota(survivors.begin(), survivors.end(), 0);
  findEqualConstants(graph, survivors);
  const auto redirect = [&](ValueId& id) { id = id != kAbsent ? survivors[id] : id; };

  std::unordered_map<std::string, std::vector<ValueId>> outputsOfCalls;
  std::vector<Node> kept;
  for (Node& node : graph.nodes) {
    for (ValueId& id : node.inputs) redirect(id);

    const Call* call = node.instruction->asCall();
    if (call != nullptr && call->isPure()) {
      std::string key = std::to_string(node.outputs.size()) + call->key();
      key += bytesOf(node.inputs.data(), node.inputs.size());

      const auto [earlier, isNew] = outputsOfCalls.try_emplace(std::move(key), node.outputs);
      for (std::size_t k = 0; k < node.outputs.size(); ++k)
        survivors[node.outputs[k]] = earlier->second[k];
      if (!isNew) continue;
    }
    kept.push_back(std::move(node));
  }

  graph.nodes = std::move(kept);
  for (ValueId& id : graph.outputs) redirect(id);
}

}  // namespace sd::engine
