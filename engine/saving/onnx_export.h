#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/instructions/call.h"
#include "engine/onnx/importer.h"
#include "engine/saving/loaded_part.h"

namespace sd::engine {

/// A call that was added by hand, in the names that the file will have.
struct SavedCall {
  std::string op;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  Arguments arguments;
};

struct SavedGraph {
  /// Empty and null unless it was loaded. The model need not hold its weights.
  std::string_view outline;
  const ImportedModel* model = nullptr;

  /// Each comes after those that give its inputs.
  std::vector<SavedCall> calls;
  std::vector<std::string> outputs;

  ConstantLookup constantNamed;

  /// Whether a constant that was added by hand is to load as a weight.
  std::function<bool(const std::string&)> isWeight;

  /// What is stated of the values that nothing gives.
  std::vector<ModelPort> inputs;
};

/// By default, weights are external if they are large.
void saveAsOnnx(const SavedGraph& graph, const std::filesystem::path& file,
                std::optional<bool> isExternal);

}  // namespace sd::engine
