// Graph's members for the file that it was loaded from.
#include "graph/loading.h"

#include "formats/onnx/outline.h"

namespace sd::graph {
namespace {

std::vector<NodeSummary> summariesOf(const ndops::onnx::Graph& graph) {
  std::vector<NodeSummary> nodes;
  for (const ndops::onnx::Node& node : graph.nodes) {
    nodes.push_back({std::string(node.name),
                     std::string(node.type),
                     {node.inputs.begin(), node.inputs.end()},
                     {node.outputs.begin(), node.outputs.end()}});
  }
  return nodes;
}

/// Moves the initializers out of the file's graph.
std::vector<Weight> takeWeights(const ndops::onnx::Graph& graph, LoadedFile& file) {
  std::vector<Weight> weights;
  const auto take = [&](std::string_view name) {
    if (name.empty()) return;

    const engine::ValueId id = file.names.at(std::string(name));
    weights.push_back({std::string(name), std::exchange(file.graph.values[id], {}).constant, id});
  };
  for (const auto& tensor : graph.initializers) take(tensor.name);
  for (const auto& tensor : graph.sparseInitializers) take(tensor.values.name);
  return weights;
}

template <class Origin>
std::shared_ptr<Definition> loadFrom(const Origin& origin, const std::string& name) try {
  ndops::onnx::Source source(origin);
  return readFile(source);
} catch (const std::runtime_error& error) {
  fail("cannot load {}: {}", name, error.what());
} catch (const Error& error) {
  fail("cannot load {}: {}", name, error.what());
}

const LoadedFile& fileOrNothing(const Definition& graph) {
  static const auto* nothing = new LoadedFile;
  return graph.file() != nullptr ? *graph.file() : *nothing;
}

}  // namespace

std::shared_ptr<Definition> readFile(ndops::onnx::Source& source) {
  // Nothing is packed yet, since only a run tells which weights are frozen.
  const auto file = std::make_shared<LoadedFile>();
  static_cast<engine::ImportedModel&>(*file) = engine::importModel(
      source, engine::Passes(), [](const engine::ImportedModel&) {}, engine::ImportPurpose::Graph);

  const ndops::onnx::Model parsed = ndops::onnx::parseModel(source.bytes());
  file->nodes = summariesOf(parsed.graph);
  file->outline = ndops::onnx::outlineOf(source);
  return std::make_shared<Definition>(file, takeWeights(parsed.graph, *file));
}

Graph Graph::load(const std::filesystem::path& file) {
  return Graph(loadFrom(file, '\'' + file.string() + '\''));
}

Graph Graph::fromBytes(std::span<const std::byte> file) {
  const std::string_view bytes(reinterpret_cast<const char*>(file.data()), file.size());
  return Graph(loadFrom(bytes, "the model"));
}

const std::vector<ModelPort>& Graph::inputs() const {
  return fileOrNothing(*definition_).inputs;
}

const std::vector<ModelPort>& Graph::outputs() const {
  return fileOrNothing(*definition_).outputs;
}

const Model::Metadata& Graph::metadata() const {
  return fileOrNothing(*definition_).metadata;
}

}  // namespace sd::graph
