#pragma once

#include <unordered_map>

#include "engine/graph.h"
#include "engine/passes/passes.h"
#include "formats/onnx/source.h"

namespace sd::engine {

struct ImportedModel {
  /// As it was lowered, before any pass.
  Graph graph;
  std::unordered_map<std::string, ValueId> names;

  /// In the order of the graph's.
  std::vector<ModelPort> inputs;
  std::vector<ModelPort> outputs;

  /// The inputs that have a default, and so are not among those.
  std::vector<ModelPort> defaultedInputs;
  Model::Metadata metadata;
};

/// A Graph may replace any initializer, and ask for the gradient of any name. So no subgraph keeps
/// an initializer as a constant, and a name for another's value gets a value of its own, by a tap.
enum class ImportPurpose { Model, Graph };

/// Reads an ONNX file and lowers it onto the registry's ops. The passes are for its subgraphs.
/// `prepare` is called while the weights are still in the file, so that it can pack them from
/// there.
ImportedModel importModel(ndops::onnx::Source& source, const Passes& passes,
                          FunctionRef<void(const ImportedModel&)> prepare,
                          ImportPurpose purpose = ImportPurpose::Model);

}  // namespace sd::engine
