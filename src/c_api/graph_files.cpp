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

ModelPort portFrom(const ndops_port& given) {
  ModelPort port = {&checked(given.name, "name"), false, false, std::nullopt, std::nullopt};
  if (given.dtype != 0) port.dtype = dataTypeFromCode(given.dtype);
  if (given.rank < 0) return port;

  require(given.rank <= NDOPS_MAX_RANK, "the input '{}' cannot have {} axes", port.name,
          given.rank);
  port.shape.emplace();
  for (int k = 0; k < countOf(given.shape, given.rank, "extents"); ++k) {
    require(given.shape[k] >= -1, "the input '{}' cannot have the extent {}", port.name,
            given.shape[k]);
    const char* name = given.axis_names != nullptr ? given.axis_names[k] : nullptr;
    port.shape->push_back({given.shape[k], name != nullptr ? name : ""});
  }
  return port;
}

}  // namespace

ndops_error* ndops_graph_load(const char* path, ndops_graph** graph) {
  return produce(graph, "graph",
                 [&] { return handleFor(graph::Graph::load(&checked(path, "path"))); });
}

ndops_error* ndops_graph_save(const ndops_graph* graph, const char* path,
                              const char* const* outputs, size_t output_count,
                              const ndops_port* const* inputs, size_t input_count, int flags) {
  return guarded([&] {
    require(flags == 0 || flags == NDOPS_EXTERNAL_WEIGHTS || flags == NDOPS_EMBEDDED_WEIGHTS,
            "the flags must be 0, NDOPS_EXTERNAL_WEIGHTS or NDOPS_EMBEDDED_WEIGHTS, got {}", flags);

    graph::SaveOptions options;
    if (flags != 0) options.externalData = flags == NDOPS_EXTERNAL_WEIGHTS;
    for (int k = 0; k < countOf(inputs, input_count, "inputs"); ++k) {
      options.inputs.push_back(portFrom(checked(inputs[k], "inputs")));
    }
    checked(graph, "graph")
        .graph.save(&checked(path, "path"), namesIn<Names>(outputs, output_count, "outputs"),
                    options);
  });
}

ndops_error* ndops_graph_save_weights(const ndops_graph* graph, const char* path,
                                      const char* const* names, size_t count) {
  return guarded([&] {
    checked(graph, "graph")
        .graph.saveWeights(&checked(path, "path"), namesIn<Names>(names, count, "names"));
  });
}

ndops_error* ndops_graph_load_weights(ndops_graph* graph, const char* path, int flags,
                                      ndops_array** names) {
  return produce(names, "names", [&] {
    require(flags == 0 || flags == NDOPS_SKIP_UNKNOWN,
            "the flags must be 0 or NDOPS_SKIP_UNKNOWN, got {}", flags);

    const Names loaded =
        checked(graph, "graph").graph.loadWeights(&checked(path, "path"), flags != 0);
    NDArray texts(Shape::vector(UTF8, std::ssize(loaded)));
    strings::write(std::vector<std::string_view>(loaded.begin(), loaded.end()), texts);
    return new ndops_array{std::move(texts)};
  });
}

ndops_error* ndops_graph_snapshot(const ndops_graph* graph, ndops_array** bytes) {
  return produce(bytes, "bytes", [&] {
    std::string snapshot = checked(graph, "graph").graph.snapshot();
    const NDArray borrowed(snapshot.data(), Shape::vector(UINT8, std::ssize(snapshot)));
    return new ndops_array{borrowed.dup()};
  });
}

ndops_error* ndops_graph_from_snapshot(const void* bytes, size_t size, ndops_graph** graph) {
  return produce(graph, "graph", [&] {
    require(bytes != nullptr || size == 0, "the parameter 'bytes' is null");
    return handleFor(graph::Graph::fromSnapshot({static_cast<const std::byte*>(bytes), size}));
  });
}
