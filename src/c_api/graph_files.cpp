#include <algorithm>

#include "c_api/graphs.h"
#include "ndops/model.h"
#include "ndops/strings.h"

using namespace sd;
using namespace sd::c_api;

namespace {

ndops_graph* handleFor(const graph::Graph& graph) {
  const bool changes = std::ranges::any_of(graph.nodes(), changesInputs, &graph::NodeSummary::op);
  return new ndops_graph{graph, changes};
}

}  // namespace

ndops_error* ndops_graph_load(const char* path, ndops_graph** graph) {
  return produce(graph, "graph",
                 [&] { return handleFor(graph::Graph::load(&checked(path, "path"))); });
}
