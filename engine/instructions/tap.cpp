#include "engine/instructions/tap.h"

#include <numeric>
#include <utility>

namespace sd::engine {
namespace {

class Tap final : public Instruction {
 public:
  std::string_view name() const override { return "tap"; }

  void run(Operands operands, Session& /*session*/) const override {
    operands.outputs[0] = operands.inputs[0].take();
  }
};

std::vector<bool> flagsOf(const Graph& graph, const Ids& values) {
  std::vector<bool> flags(graph.values.size());
  for (const ValueId id : values) flags[id] = true;
  return flags;
}

}  // namespace

Node tapNode(ValueId input, ValueId output) {
  return {std::make_shared<Tap>(), {input}, {output}, std::make_shared<Origin>()};
}

bool isTap(const Node& node) {
  return dynamic_cast<const Tap*>(node.instruction.get()) != nullptr;
}

void insertTaps(Graph& graph, const Ids& values) {
  const std::vector<bool> isTapped = flagsOf(graph, values);
  std::vector<Node> nodes;
  const auto tap = [&](ValueId id) {
    const ValueId source = graph.addValue(std::exchange(graph.values[id], {}));
    nodes.push_back(tapNode(source, id));
    return source;
  };

  for (const ValueId id : values) {
    if (graph.values[id].constant) tap(id);
  }
  for (Node& node : graph.nodes) {
    const std::size_t place = nodes.size();
    for (ValueId& id : node.outputs) id = isTapped[id] ? tap(id) : id;
    nodes.insert(nodes.begin() + static_cast<std::ptrdiff_t>(place), std::move(node));
  }
  graph.nodes = std::move(nodes);
}

void removeTaps(Graph& graph, const Ids& kept) {
  const std::vector<bool> isKept = flagsOf(graph, kept);
  Ids sources(graph.values.size());
  std::iota(sources.begin(), sources.end(), 0);
  const auto redirect = [&](Ids& ids) {
    for (ValueId& id : ids) id = id != kAbsent ? sources[id] : id;
  };

  for (Node& node : graph.nodes) {
    redirect(node.inputs);
    if (!isTap(node) || isKept[node.outputs[0]]) continue;

    sources[node.outputs[0]] = node.inputs[0];
    node.instruction = nullptr;
  }
  redirect(graph.outputs);
  std::erase_if(graph.nodes, [](const Node& node) { return node.instruction == nullptr; });
}

}  // namespace sd::engine
