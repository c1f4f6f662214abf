#include "engine/onnx/importer.h"

#include "engine/onnx/own_domain.h"
#include "engine/onnx/survey.h"
#include "engine/onnx/tensors.h"
#include "formats/onnx/tensor_data.h"

namespace sd::engine {
namespace {

ModelPort portOf(const proto::ValueInfo& info, std::string_view role) try {
  require(!info.isExotic, "only tensors and sequences of them are supported");

  ModelPort port = {std::string(info.name), info.isSequence, info.isOptional, {}, {}};
  if (info.doc == kTypeIsAssumed) return port;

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

/// A run checks these. It does not check that axes of one name are equal.
ValueFacts factsOf(const ModelPort& port, ValueId id) {
  if (port.isSequence || port.isOptional) return {};

  ValueFacts facts = {.dtype = port.dtype};
  if (!port.shape) return facts;

  facts.dims.emplace();
  for (const ModelPort::Axis& axis : *port.shape) {
    facts.dims->push_back(axis.extent >= 0
                              ? Symbol::of(axis.extent)
                              : Symbol{Symbol::Kind::Extent, id, std::ssize(*facts.dims)});
  }
  return facts;
}

}  // namespace

ImportedModel importModel(proto::Source& source, const Passes& passes,
                          FunctionRef<void(const ImportedModel&)> prepare, ImportPurpose purpose) {
  const proto::Model file = proto::parseModel(source.bytes());
  Import import(file, source, passes);
  import.isForGraph = purpose == ImportPurpose::Graph;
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
    const ValueId id = scope.valueOf(input.name);
    ValueFacts& facts = draft.graph.values[id];
    if (!facts.isDefault) {
      facts = factsOf(model.inputs.emplace_back(portOf(input, "input")), id);
    } else if (input.type < proto::kUint4) {
      model.defaultedInputs.push_back(portOf(input, "input"));
    }
  }

  model.names.reserve(scope.names().size());
  for (const auto& [name, id] : scope.names()) model.names.emplace(name, id);
  model.graph = std::move(draft.graph);

  prepare(model);
  for (const std::weak_ptr<const Constant>& weights : import.weights) {
    if (const std::shared_ptr<const Constant> kept = weights.lock()) kept->leaveFile();
  }
  return model;
}

}  // namespace sd::engine
