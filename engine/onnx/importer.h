#pragma once

#include "engine/graph.h"
#include "engine/passes/passes.h"
#include "formats/onnx/source.h"

namespace sd::engine {

struct ImportedModel {
  Graph graph;

  /// In the order of the graph's.
  std::vector<ModelPort> inputs;
  std::vector<ModelPort> outputs;

  /// The inputs that have a default, and so are not among those.
  std::vector<ModelPort> defaultedInputs;
  Model::Metadata metadata;
};

/// Reads an ONNX file, lowers it onto the registry's ops, and applies the passes.
ImportedModel importModel(ndops::onnx::Source& source, Passes passes = {});

}  // namespace sd::engine
