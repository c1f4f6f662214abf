// Graphs as ONNX files, and their weights as safetensors.
#include "graph/saving.h"

#include <algorithm>
#include <set>

#include "engine/saving/onnx_export.h"
#include "engine/saving/safetensors_files.h"
#include "errors/message.h"

namespace sd::graph {
namespace {

using Names = std::vector<std::string>;

/// Each output is a name in the file, even one that nothing reads.
constexpr int kMostOutputs = 1 << 20;

std::string outputName(const Vertex& vertex, int output) {
  return output == 0 ? vertex.name : message("{}:{}", vertex.name, output);
}

/// "node:0" is "node" there.
std::string nameInFile(const Definition& graph, const std::string& value) {
  const Port port = graph.find(value);
  return port.kind == Port::Kind::Vertex ? outputName(graph[port.index], port.output) : value;
}

Names usualOutputs(const Definition& graph) {
  Names outputs;
  if (graph.file() != nullptr) {
    for (const ModelPort& port : graph.file()->outputs) outputs.push_back(port.name);
    return outputs;
  }

  std::set<int> read;
  for (int k = 0; k < graph.size(); ++k) {
    if (graph[k].role == Role::Gradient) continue;
    for (const std::string& input : graph[k].inputs) read.insert(graph.find(input).vertex());
  }
  for (int k = 0; k < graph.size(); ++k) {
    if (graph[k].role != Role::Gradient && !read.contains(k)) outputs.push_back(graph[k].name);
  }
  return outputs;
}

void requireSavable(const Vertex& vertex) {
  require(vertex.role != Role::Gradient, "an ONNX file cannot hold a gradient");
  require(vertex.role == Role::Call && !vertex.declared->signature().isDivergent(),
          "an ONNX file cannot hold Switch or Merge");
  require(vertex.declared->signature().kind() != ops::OpKind::List,
          "an ONNX file cannot hold the list op {}", vertex.op);
  require(vertex.after.empty(), "an ONNX file cannot hold a node that waits for another with '^'");
}

/// Adds the calls that the outputs need.
void addCalls(const Definition& graph, engine::SavedGraph& saved) {
  std::vector<int> roots;
  std::vector<int> outputCounts(graph.size(), 1);
  const auto countRead = [&](const std::string& value) {
    const Port port = graph.find(value);
    if (port.kind != Port::Kind::Vertex) return;

    require(port.output < kMostOutputs, "there is no output '{}'", value);
    outputCounts[port.index] = std::max(outputCounts[port.index], port.output + 1);
  };

  for (const std::string& output : saved.outputs) {
    roots.push_back(graph.find(output).vertex());
    countRead(output);
  }
  const std::vector<int> order = graph.inRunningOrder(roots);
  for (const int index : order) {
    inNode(graph[index], [&] { requireSavable(graph[index]); });
    std::ranges::for_each(graph[index].inputs, countRead);
  }

  for (const int index : order) {
    const Vertex& vertex = graph[index];
    engine::SavedCall& call = saved.calls.emplace_back();
    call.op = *vertex.declared->getOpName();
    call.arguments = {vertex.floats, vertex.ints, vertex.bools, vertex.dtypes};
    for (const std::string& input : vertex.inputs) call.inputs.push_back(nameInFile(graph, input));
    for (int k = 0; k < outputCounts[index]; ++k) call.outputs.push_back(outputName(vertex, k));
  }
  for (const std::string& output : saved.outputs) {
    const std::string name = nameInFile(graph, output);
    if (name != output) saved.calls.push_back({"identity", {name}, {output}, {}});
  }
}

engine::SavedGraph savedGraphOf(const Definition& graph, const Names& outputs,
                                const std::vector<ModelPort>& inputs) {
  std::set<std::string_view> read;
  for (int k = 0; k < graph.size(); ++k)
    read.insert(graph[k].inputs.begin(), graph[k].inputs.end());
  const auto isKnown = [&](const std::string& name) {
    return graph.find(name).kind != Port::Kind::Variable || read.contains(name);
  };

  engine::SavedGraph saved;
  std::set<std::string_view> stated;
  for (const ModelPort& port : inputs) {
    require(!port.isSequence && !port.isOptional, "the input '{}' must be a tensor", port.name);
    require(!port.shape || port.shape->size() <= kMaxRank, "the input '{}' has more than {} axes",
            port.name, kMaxRank);
    require(stated.insert(port.name).second, "the input '{}' is given twice", port.name);
  }
  saved.inputs = inputs;

  std::set<std::string> listed;
  for (const std::string& name : outputs.empty() ? usualOutputs(graph) : outputs) {
    require(isKnown(name) || stated.contains(name), "the graph has no value '{}'", name);
    if (listed.insert(name).second) saved.outputs.push_back(name);
  }
  require(!saved.outputs.empty(), "the graph has no outputs");
  addCalls(graph, saved);

  saved.model = graph.file();
  if (graph.file() != nullptr) saved.outline = graph.file()->outline;
  saved.constantNamed = constantsOf(graph);
  saved.isWeight = [&graph](const std::string& name) {
    return graph.weights()[graph.find(name).index].isListed;
  };
  return saved;
}

}  // namespace

engine::ConstantLookup constantsOf(const Definition& graph) {
  return [&graph](const std::string& name) -> std::shared_ptr<const engine::Constant> {
    const Port port = graph.find(name);
    if (port.kind == Port::Kind::Weight) return graph.weights()[port.index].value;
    if (port.kind != Port::Kind::FileValue || port.index == engine::kAbsent) return nullptr;
    return graph.file()->graph.values[port.index].constant;
  };
}

void Graph::save(const std::filesystem::path& file, const Names& outputs,
                 const SaveOptions& options) const try {
  engine::saveAsOnnx(savedGraphOf(*definition_, outputs, options.inputs), file,
                     options.externalData);
} catch (const std::runtime_error& error) {
  fail("cannot save '{}': {}", file.string(), error.what());
} catch (const Error& error) {
  fail("cannot save '{}': {}", file.string(), error.what());
}

void Graph::saveWeights(const std::filesystem::path& file, const Names& names) const {
  engine::NamedConstants weights;
  for (const std::string& name : names.empty() ? weightNames() : names) {
    weights.emplace_back(name, std::as_const(*definition_).weight(name).value);
  }
  engine::writeSafetensors(file, weights, {});
}

Names Graph::loadWeights(const std::filesystem::path& file, bool skipsUnknown) {
  const Definition& graph = *definition_;
  const auto fits = [&](const ndops::safetensors::Tensor& tensor) {
    const Port port = graph.find(tensor.name);
    const bool isKnown = port.kind == Port::Kind::Weight && graph.weights()[port.index].isListed;
    require(isKnown || skipsUnknown, "the graph has no weight '{}'", tensor.name);
    if (!isKnown) return false;

    const Shape& own = weightShape(tensor.name);
    const auto dtype = static_cast<DataType>(tensor.dtype());
    const std::vector<LongType> dims(tensor.shape.begin(), tensor.shape.end());
    require(dtype == own.dataType() && std::ranges::equal(dims, own.dims()),
            "the weight '{}' is {}{}, but the file has {}{}", tensor.name, own.dataType(),
            own.dims(), dtype, DimSpan(dims));
    return true;
  };
  NamedArrays contents = engine::readSafetensors(file, fits);

  Graph changed = *this;
  Names names;
  for (auto& [name, array] : contents.arrays) {
    changed.setWeight(name, std::exchange(array, {}));
    names.push_back(name);
  }
  *this = changed;
  return names;
}

}  // namespace sd::graph
