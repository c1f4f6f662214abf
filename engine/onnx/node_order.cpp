#include "engine/onnx/node_order.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "engine/onnx/scope.h"

namespace sd::engine {
namespace {

using Names = std::vector<std::string_view>;

void addNamesRead(const proto::Node& node, Names& names);

void addOuterNames(const proto::Graph& graph, Names& names) {
  Names read;
  std::unordered_set<std::string_view> own;
  for (const proto::ValueInfo& input : graph.inputs) own.insert(input.name);
  for (const proto::Tensor& tensor : graph.initializers) own.insert(tensor.name);
  for (const proto::ValueInfo& output : graph.outputs) read.push_back(output.name);
  for (const proto::Node& node : graph.nodes) {
    addNamesRead(node, read);
    own.insert(node.outputs.begin(), node.outputs.end());
  }
  std::ranges::copy_if(read, std::back_inserter(names),
                       [&](auto name) { return !own.contains(name); });
}

void addNamesRead(const proto::Node& node, Names& names) {
  names.insert(names.end(), node.inputs.begin(), node.inputs.end());
  for (const proto::Attribute& attribute : node.attributes) {
    for (const proto::Graph& graph : attribute.graphs) addOuterNames(graph, names);
  }
}

}  // namespace

Names namesReadBy(const proto::Node& node) {
  Names names;
  addNamesRead(node, names);
  return names;
}

std::vector<const proto::Node*> inRunningOrder(std::span<const proto::Node> nodes) {
  std::unordered_map<std::string_view, std::size_t> producers;
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    for (const std::string_view name : nodes[k].outputs) {
      if (!name.empty()) producers.try_emplace(name, k);
    }
  }

  enum class State { Unseen, Open, Placed };
  std::vector<State> states(nodes.size(), State::Unseen);
  std::vector<const proto::Node*> order;

  // Depth first, with a stack of our own since a chain may be very long.
  std::vector<std::pair<std::size_t, Names>> path;
  const auto open = [&](std::size_t k) {
    require(states[k] != State::Open, "node '{}' ({}) depends on itself", nameOf(nodes[k]),
            nodes[k].type);
    if (states[k] == State::Placed) return;

    states[k] = State::Open;
    path.emplace_back(k, namesReadBy(nodes[k]));
  };

  for (std::size_t root = 0; root < nodes.size(); ++root) {
    for (open(root); !path.empty();) {
      auto& [k, awaited] = path.back();
      if (awaited.empty()) {
        states[k] = State::Placed;
        order.push_back(&nodes[k]);
        path.pop_back();
        continue;
      }

      const auto producer = producers.find(awaited.back());
      awaited.pop_back();
      if (producer != producers.end()) open(producer->second);
    }
  }
  return order;
}

}  // namespace sd::engine
