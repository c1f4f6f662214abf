#include <deque>

#include "c_api/graphs.h"
#include "c_api/ports.h"

using namespace sd;
using namespace sd::c_api;

namespace {

/// An ndops_node_summary over a NodeSummary, which must outlive it.
struct NodeView : ndops_node_summary {
  explicit NodeView(const graph::NodeSummary& node)
      : ndops_node_summary{node.name.c_str(), node.op.c_str(), nullptr, nullptr},
        inputList(pointersTo(node.inputs)),
        outputList(pointersTo(node.outputs)) {
    inputs = inputList.data();
    outputs = outputList.data();
  }

  std::vector<const char*> inputList;
  std::vector<const char*> outputList;
};

/// An ndops_graph_info, with all that it points to.
struct GraphInfo : ndops_graph_info {
  explicit GraphInfo(const graph::Graph& graph)
      : ndops_graph_info{},
        weightNames(graph.weightNames()),
        weightList(pointersTo(weightNames)),
        ownNodes(graph.nodes()),
        ownInputs(graph.inputs()),
        ownOutputs(graph.outputs()),
        inputPorts(ownInputs),
        outputPorts(ownOutputs) {
    for (const graph::NodeSummary& node : ownNodes)
      nodeList.push_back(&nodeViews.emplace_back(node));
    nodeList.push_back(nullptr);

    weights = weightList.data();
    nodes = nodeList.data();
    inputs = inputPorts.list();
    outputs = outputPorts.list();
  }

  Names weightNames;
  std::vector<const char*> weightList;
  std::vector<graph::NodeSummary> ownNodes;
  std::deque<NodeView> nodeViews;
  std::vector<const ndops_node_summary*> nodeList;
  std::vector<ModelPort> ownInputs;
  std::vector<ModelPort> ownOutputs;
  Ports inputPorts;
  Ports outputPorts;
};

}  // namespace

ndops_error* ndops_graph_describe(const ndops_graph* graph, ndops_graph_info** info) {
  return produce(info, "info", [&] { return new GraphInfo(checked(graph, "graph").graph); });
}

void ndops_graph_info_free(ndops_graph_info* info) {
  delete static_cast<GraphInfo*>(info);
}
