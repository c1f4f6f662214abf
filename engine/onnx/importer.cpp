#include "engine/onnx/importer.h"

#include "engine/onnx/survey.h"
#include "engine/onnx/tensors.h"
#include "formats/onnx/tensor_data.h"

namespace sd::engine {
namespace {

ModelPort portOf(const proto::ValueInfo& info, std::string_view role) try {
  require(!info.isExotic, "only tensors and sequences of them are supported");

  ModelPort port = {std::string(info.name), info.isSequence, info.isOptional, {}, {}};
  if (role == "input" && isWidenedToBytes(info.type)) {
    port.dtype = static_cast<DataType>(proto::formatOf(info.type).dtype);
  } else if (info.type != 0) {
    port.dtype = dtypeOfOnnx(info.type);
  }
  if (info.shape) {
    require(info.shape->size() <= kMaxRank, "it has {} axes, and the limit is {}",
            info.shape->size(), kMaxRank);
    port.shape.emplace();
    for (const proto::Dimension& axis : *info.shape) {
      port.shape->push_back({std::max<LongType>(axis.extent, -1), std::string(axis.name)});
    }
  }
  return port;
} catch (const Error& error) {
  fail("the {} '{}': {}", role, info.name, error.what());
}

/// Null if it varies.
std::shared_ptr<const Shape> fixedShapeOf(const ModelPort& port) {
  if (port.isSequence || port.isOptional || !port.dtype || !port.shape) return nullptr;

  Dims dims;
  for (const ModelPort::Axis& axis : *port.shape) {
    if (axis.extent < 0) return nullptr;
    dims.push_back(axis.extent);
  }
  return std::make_shared<const Shape>(*port.dtype, dims);
}

}  // namespace

ImportedModel importModel(proto::Source& source, Passes passes) {
  const proto::Model file = proto::parseModel(source.bytes());
  Import import(file, source, passes);
  survey(import);

  ImportedModel model;
  for (const proto::ValueInfo& output : file.graph.outputs)
    model.outputs.push_back(portOf(output, "output"));
  for (const auto& [key, value] : file.metadata) model.metadata.emplace_back(key, value);

  Draft draft;
  Scope scope(import, draft, nullptr);
  scope.lowerGraph(file.graph);

  for (const proto::ValueInfo& input : file.graph.inputs) {
    require(!input.name.empty(), "an input has no name");
    ValueFacts& facts = draft.graph.values[scope.valueOf(input.name)];
    if (!facts.isDefault) {
      facts.shape = fixedShapeOf(model.inputs.emplace_back(portOf(input, "input")));
    } else if (input.type < proto::kUint4) {
      model.defaultedInputs.push_back(portOf(input, "input"));
    }
  }

  draft.graph.names.reserve(scope.names().size());
  for (const auto& [name, id] : scope.names()) draft.graph.names.emplace(name, id);
  passes.apply(draft.graph);
  model.graph = std::move(draft.graph);
  return model;
}

}  // namespace sd::engine
