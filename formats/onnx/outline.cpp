// The field numbers are those of onnx.proto.
#include "formats/onnx/outline.h"

#include <algorithm>
#include <stdexcept>

#include "formats/onnx/encoding.h"
#include "formats/onnx/fields.h"
#include "formats/onnx/tensor_data.h"

namespace ndops::onnx {
namespace {

/// The messages on the way to a tensor.
enum class Kind {
  Model,
  MainGraph,
  MainNode,
  ConstantNode,
  ConstantValue,
  HollowTensor,
  Function,
  Graph,
  Node,
  Attribute,
  SparseTensor,
  Tensor,
};

struct Child {
  Kind parent;
  int field;
  Kind kind;
};

constexpr Child kChildren[] = {
    {Kind::Model, 7, Kind::MainGraph},
    {Kind::Model, 25, Kind::Function},
    {Kind::MainGraph, 1, Kind::MainNode},
    {Kind::MainGraph, 5, Kind::HollowTensor},
    {Kind::ConstantNode, 5, Kind::ConstantValue},
    {Kind::ConstantValue, 5, Kind::HollowTensor},
    {Kind::ConstantValue, 22, Kind::SparseTensor},
    {Kind::Function, 7, Kind::Node},
    {Kind::Function, 11, Kind::Attribute},
    {Kind::Graph, 1, Kind::Node},
    {Kind::Graph, 5, Kind::Tensor},
    {Kind::Graph, 15, Kind::SparseTensor},
    {Kind::Node, 5, Kind::Attribute},
    {Kind::Attribute, 5, Kind::Tensor},
    {Kind::Attribute, 10, Kind::Tensor},
    {Kind::Attribute, 6, Kind::Graph},
    {Kind::Attribute, 22, Kind::SparseTensor},
    {Kind::SparseTensor, 1, Kind::Tensor},
    {Kind::SparseTensor, 2, Kind::Tensor},
};

/// Its name, type and notes.
Encoding hollowed(std::string_view tensor) {
  Encoding kept;
  for (const Field& field : fieldsOf(tensor)) {
    const int number = field.number;
    if (number == 2 || number == 8 || number == 12 || number > 14) kept.append(field.whole);
  }
  return kept;
}

/// Empty unless the tensor is external.
std::vector<Property> placeOf(std::string_view tensor) try {
  std::vector<Property> place;
  bool isExternal = false;
  for (const Field& field : fieldsOf(tensor)) {
    if (field.label == bytesField(13)) place.push_back(readProperty(messageIn(field.contents)));
    if (field.label == varintField(14)) isExternal = field.integer != 0;
  }
  return isExternal ? place : std::vector<Property>();
} catch (const protozero::exception&) {
  throw std::runtime_error("it is damaged");
}

Encoding withElementsInside(std::string_view message, Source& source) {
  const std::vector<Property> place = placeOf(message);
  const Tensor tensor = parseTensor(message);
  if (place.empty() || tensor.type == kString) return Encoding(message);

  Encoding inside = hollowed(message);
  std::uint64_t bits = formatOf(tensor.type).bits;
  for (const std::int64_t extent : tensor.dims) {
    if (__builtin_mul_overflow(bits, extent, &bits))
      throw std::runtime_error("a tensor is too large");
    inside.integer(1, extent);
  }
  return inside.bytes(9, source.externalData(place, (bits + 7) / 8));
}

Kind kindOfMainNode(std::string_view node) {
  std::string_view type;
  std::string_view domain;
  for (const Field& field : fieldsOf(node)) {
    if (field.label == bytesField(4)) type = field.contents;
    if (field.label == bytesField(7) && field.contents != "ai.onnx") domain = field.contents;
  }
  return type == "Constant" && domain.empty() ? Kind::ConstantNode : Kind::Node;
}

/// parseModel has limited the depth.
Encoding outlined(std::string_view message, Kind kind, Source& source) {
  if (kind == Kind::HollowTensor) return hollowed(message);
  if (kind == Kind::Tensor) return withElementsInside(message, source);
  if (kind == Kind::MainNode) kind = kindOfMainNode(message);

  Encoding kept;
  for (const Field& field : fieldsOf(message)) {
    const auto* child = std::ranges::find_if(kChildren, [&](const Child& each) {
      return each.parent == kind && bytesField(each.field) == field.label;
    });

    if (child != std::end(kChildren)) {
      kept.message(field.number, outlined(field.contents, child->kind, source));
    } else if (kind == Kind::MainGraph && field.label == bytesField(15)) {
      for (const Field& part : fieldsOf(field.contents)) {
        if (part.label == bytesField(1)) kept.message(5, hollowed(part.contents));
      }
    } else {
      kept.append(field.whole);
    }
  }
  return kept;
}

}  // namespace

std::string outlineOf(Source& source) try {
  return outlined(source.bytes(), Kind::Model, source).text();
} catch (const protozero::exception&) {
  throw std::runtime_error("it is damaged, or is not an ONNX model");
}

std::string_view locationOf(const Tensor& tensor) {
  const std::vector<Property> place = placeOf(tensor.message);
  const auto found = std::ranges::find(place, "location", &Property::key);
  return found != place.end() ? found->value : "";
}

}  // namespace ndops::onnx
