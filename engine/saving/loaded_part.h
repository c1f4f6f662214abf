#pragma once

#include <functional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "engine/constant.h"
#include "formats/onnx/writer.h"

namespace sd::engine {

/// Today's value of a weight or constant, and null for any other name.
using ConstantLookup = std::function<std::shared_ptr<const Constant>(const std::string&)>;

/// What a graph has from a file, while it is written again.
class LoadedPart {
 public:
  /// Borrows the outline.
  LoadedPart(std::string_view outline, ConstantLookup constantNamed);

  const ndops::onnx::Model& model() const { return model_; }
  const std::unordered_set<std::string_view>& names() const { return names_; }

  /// Null if the file says nothing of the value's type.
  const ndops::onnx::ValueInfo* infoOf(std::string_view name) const;

  /// Leaves out all that the values `wanted` do not need. They may include names from elsewhere.
  void prune(std::unordered_set<std::string_view> wanted);

  std::size_t weightBytes() const;

  /// Its nodes, initializers, inputs and the types of its other values but `outputs`.
  ndops::onnx::GraphParts parts(const std::unordered_set<std::string_view>& outputs,
                                ndops::onnx::TensorWriter& tensors) const;

 private:
  std::shared_ptr<const Constant> constantOf(std::string_view name) const;

  ndops::onnx::Model model_;
  ConstantLookup constantNamed_;
  std::vector<const ndops::onnx::Node*> nodes_;
  std::vector<ndops::onnx::ValueInfo> valueInfos_;
  std::unordered_set<std::string_view> names_;
  std::unordered_map<std::string_view, ndops::onnx::ValueInfo> infos_;
};

}  // namespace sd::engine
