// The field numbers are those of onnx.proto.
#include "formats/onnx/writer.h"

#include "formats/onnx/fields.h"

namespace ndops::onnx {
namespace {

/// Engines want the smaller ones, such as shapes, inside the model.
constexpr std::size_t kLeastExternalBytes = 1024;

/// So that engines can map the tensors of an external file.
constexpr std::size_t kPageSize = 4096;

enum AttributeType {
  kOneFloat = 1,
  kOneInt = 2,
  kOneString = 3,
  kOneTensor = 4,
  kFloats = 6,
  kInts = 7
};

Encoding property(std::string_view key, std::string_view value) {
  return Encoding().bytes(1, key).bytes(2, value);
}

Encoding opsetMessage(const Opset& opset) {
  return Encoding().bytes(1, opset.domain).integer(2, opset.version);
}

/// A copy of `message` in which `change` has made each field of that number anew.
Encoding withChanged(std::string_view message, int number,
                     const std::function<Encoding(std::string_view)>& change) {
  Encoding copy;
  for (const Field& field : fieldsOf(message)) {
    if (field.label == bytesField(number)) {
      copy.message(number, change(field.contents));
    } else {
      copy.append(field.whole);
    }
  }
  return copy;
}

Encoding graphMessage(std::string_view outline, const GraphParts& parts) {
  const std::pair<int, const std::vector<Encoding>*> lists[] = {{1, &parts.nodes},
                                                                {5, &parts.initializers},
                                                                {11, &parts.inputs},
                                                                {12, &parts.outputs},
                                                                {13, &parts.valueInfos}};
  Encoding graph;
  std::vector<Field> others = fieldsOf(outline);
  for (const auto& list : lists) {
    std::erase_if(others, [&](const Field& field) { return field.number == list.first; });
    for (const Encoding& part : *list.second) graph.message(list.first, part);
  }
  for (const Field& field : others) graph.append(field.whole);
  return graph;
}

}  // namespace

Encoding TensorWriter::tensor(std::string_view hollow, const Elements& elements) {
  Encoding tensor;
  for (const std::int64_t extent : elements.dims) tensor.integer(1, extent);
  tensor.integer(2, elements.type);
  for (const Field& field : fieldsOf(hollow)) {
    if (field.number != 2) tensor.append(field.whole);
  }

  for (const std::string& text : elements.strings) tensor.bytes(6, text);
  if (elements.type == kString) return tensor;

  const std::size_t size = elements.numbers.size();
  if (!location_ || size < kLeastExternalBytes) return tensor.message(9, elements.numbers);

  external_.append(std::string(-external_.size() % kPageSize, '\0'));
  tensor.message(13, property("location", *location_))
      .message(13, property("offset", std::to_string(external_.size())))
      .message(13, property("length", std::to_string(size)))
      .integer(14, 1);
  external_.append(elements.numbers);
  return tensor;
}

Encoding TensorWriter::constantNode(std::string_view hollow, const Elements& elements) {
  return withChanged(hollow, 5, [&](std::string_view attribute) {
    return withChanged(attribute, 5,
                       [&](std::string_view value) { return tensor(value, elements); });
  });
}

std::string hollowTensor(std::string_view name) {
  return Encoding().bytes(8, name).text();
}

Attributes& Attributes::add(std::string_view name, int type, const Encoding& value) {
  fields_.message(5, Encoding().bytes(1, name).append(value).integer(20, type));
  return *this;
}

Attributes& Attributes::integer(std::string_view name, std::int64_t value) {
  return add(name, kOneInt, Encoding().integer(3, value));
}

Attributes& Attributes::real(std::string_view name, float value) {
  return add(name, kOneFloat, Encoding().real(2, value));
}

Attributes& Attributes::text(std::string_view name, std::string_view value) {
  return add(name, kOneString, Encoding().bytes(4, value));
}

Attributes& Attributes::integers(std::string_view name, const std::vector<std::int64_t>& values) {
  Encoding list;
  for (const std::int64_t value : values) list.integer(8, value);
  return add(name, kInts, list);
}

Attributes& Attributes::reals(std::string_view name, const std::vector<float>& values) {
  Encoding list;
  for (const float value : values) list.real(7, value);
  return add(name, kFloats, list);
}

Attributes& Attributes::tensor(std::string_view name, const Encoding& tensor) {
  return add(name, kOneTensor, Encoding().message(5, tensor));
}

Encoding nodeMessage(const NewNode& node) {
  Encoding message;
  for (const std::string& name : node.inputs) message.bytes(1, name);
  for (const std::string& name : node.outputs) message.bytes(2, name);
  message.bytes(4, node.type).append(node.attributes.fields());
  if (!node.doc.empty()) message.bytes(6, node.doc);
  if (!node.domain.empty()) message.bytes(7, node.domain);
  return message;
}

Encoding valueInfoMessage(const ValueInfo& info) {
  Encoding message = Encoding().bytes(1, info.name);
  if (info.type != 0 || info.shape) {
    Encoding tensor = Encoding().integer(1, info.type);
    if (info.shape) {
      Encoding shape;
      for (const auto& [extent, name] : *info.shape) {
        Encoding axis;
        if (extent >= 0) axis.integer(1, extent);
        if (extent < 0 && !name.empty()) axis.bytes(2, name);
        shape.message(1, axis);
      }
      tensor.message(2, shape);
    }
    message.message(2, Encoding().message(1, tensor));
  }
  if (!info.doc.empty()) message.bytes(3, info.doc);
  return message;
}

std::string emptyOutline(std::int64_t opset, std::string_view producer) {
  constexpr int kIrVersion = 9;
  return Encoding()
      .integer(1, kIrVersion)
      .bytes(2, producer)
      .message(7, Encoding().bytes(2, "graph"))
      .message(8, opsetMessage({"", opset}))
      .text();
}

Encoding modelMessage(std::string_view outline, const GraphParts& parts,
                      std::span<const Opset> addedOpsets) {
  // The last graph is the one that parseModel reads.
  std::string_view graph;
  Encoding model;
  for (const Field& field : fieldsOf(outline)) {
    if (field.label == bytesField(7)) {
      graph = field.contents;
    } else {
      model.append(field.whole);
    }
  }
  for (const Opset& opset : addedOpsets) model.message(8, opsetMessage(opset));
  return model.message(7, graphMessage(graph, parts));
}

}  // namespace ndops::onnx
