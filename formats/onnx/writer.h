// The messages of an ONNX file, for writing.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/onnx/encoding.h"
#include "formats/onnx/proto.h"

namespace ndops::onnx {

struct Elements {
  std::int32_t type;
  std::vector<std::int64_t> dims;

  /// As in raw_data.
  Encoding numbers = {};
  std::vector<std::string> strings = {};
};

/// Makes tensors, and if it has a location puts the large ones into a file of that name.
class TensorWriter {
 public:
  explicit TensorWriter(std::optional<std::string> location = {})
      : location_(std::move(location)) {}

  /// `hollow` is a tensor of an outline, hollowTensor(name), or empty.
  Encoding tensor(std::string_view hollow, const Elements& elements);

  /// The same for a Constant node of an outline.
  Encoding constantNode(std::string_view hollow, const Elements& elements);

  const Encoding& externalFile() const { return external_; }

 private:
  std::optional<std::string> location_;
  Encoding external_;
};

std::string hollowTensor(std::string_view name);

/// Those of a node. Each function adds one.
class Attributes {
 public:
  Attributes& integer(std::string_view name, std::int64_t value);
  Attributes& real(std::string_view name, float value);
  Attributes& text(std::string_view name, std::string_view value);
  Attributes& integers(std::string_view name, const std::vector<std::int64_t>& values);
  Attributes& reals(std::string_view name, const std::vector<float>& values);
  Attributes& tensor(std::string_view name, const Encoding& tensor);

  const Encoding& fields() const { return fields_; }

 private:
  Attributes& add(std::string_view name, int type, const Encoding& value);

  Encoding fields_;
};

struct NewNode {
  std::string type;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  Attributes attributes = {};
  std::string_view domain = {};
  std::string_view doc = {};
};

Encoding nodeMessage(const NewNode& node);

/// Its `message` is ignored.
Encoding valueInfoMessage(const ValueInfo& info);

struct GraphParts {
  std::vector<Encoding> nodes;
  std::vector<Encoding> initializers;
  std::vector<Encoding> inputs;
  std::vector<Encoding> outputs;
  std::vector<Encoding> valueInfos;
};

/// The outline of a model with an empty graph.
std::string emptyOutline(std::int64_t opset, std::string_view producer);

/// The model of an outline, with these parts for those of its graph, and further opsets.
Encoding modelMessage(std::string_view outline, const GraphParts& parts,
                      std::span<const Opset> addedOpsets);

}  // namespace ndops::onnx
