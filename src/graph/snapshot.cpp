// A whole graph as bytes. Users store their pickles, so what version 1 means never changes.
//
// After kMagic come the length of a protobuf message in 8 bytes, that message, and the bytes that
// stand for the external file of its tensors. The enums below are its fields.
#include <bit>
#include <cstring>

#include "engine/onnx/tensors.h"
#include "engine/saving/elements.h"
#include "graph/loading.h"
#include "graph/saving.h"

namespace sd::graph {
namespace {

namespace proto = ndops::onnx;

using proto::Encoding;

constexpr std::string_view kMagic = "ndops graph\n";
constexpr int kVersion = 1;

/// Those after the model are repeated, and are added to it in their order.
enum SnapshotField {
  kVersionField = 1,
  kModel = 2,     // A ModelProto.
  kWeight = 3,    // A TensorProto.
  kConstant = 4,  // A TensorProto.
  kNode = 5,
  kRequest = 6,
  kChangingName = 7,  // Of a weight that is updated in place.
};

/// A float is the bits of a float64, and a dtype its code in ndops.h.
enum NodeField { kName = 1, kOp = 2, kInput = 3, kFloat = 4, kInt = 5, kBool = 6, kDtype = 7 };

/// They come in pairs.
enum RequestField { kObjective = 1, kObjectiveWeights = 2, kGradient = 3, kWithRespectTo = 4 };

Encoding messageOf(const Node& node) {
  Encoding message = Encoding().bytes(kName, node.name).bytes(kOp, node.op);
  for (const std::string& input : node.inputs) message.bytes(kInput, input);
  for (const double value : node.floats) message.integer(kFloat, std::bit_cast<LongType>(value));
  for (const LongType value : node.ints) message.integer(kInt, value);
  for (const bool value : node.bools) message.integer(kBool, value ? 1 : 0);
  for (const DataType value : node.dtypes) message.integer(kDtype, value);
  return message;
}

Node nodeIn(std::string_view message) {
  Node node;
  for (const proto::Field& field : proto::fieldsOf(message)) {
    switch (field.number) {
      case kName: node.name = field.contents; break;
      case kOp: node.op = field.contents; break;
      case kInput: node.inputs.emplace_back(field.contents); break;
      case kFloat: node.floats.push_back(std::bit_cast<double>(field.integer)); break;
      case kInt: node.ints.push_back(field.integer); break;
      case kBool: node.bools.push_back(field.integer != 0); break;
      case kDtype: node.dtypes.push_back(static_cast<DataType>(field.integer)); break;
      default: fail("it is damaged");
    }
  }
  return node;
}

Encoding messageOf(const GradientRequest& request) {
  Encoding message;
  for (const auto& [value, weights] : request.objectives) {
    message.bytes(kObjective, value).bytes(kObjectiveWeights, weights);
  }
  for (const auto& [name, value] : request.gradients) {
    message.bytes(kGradient, name).bytes(kWithRespectTo, value);
  }
  return message;
}

GradientRequest requestIn(std::string_view message) {
  GradientRequest request;
  std::string first;
  for (const proto::Field& field : proto::fieldsOf(message)) {
    const std::string text(field.contents);
    if (field.number == kObjectiveWeights) request.objectives.push_back({first, text});
    if (field.number == kWithRespectTo) request.gradients.push_back({first, text});
    first = text;
  }
  return request;
}

Encoding modelOf(const Definition& graph, proto::TensorWriter& tensors) {
  const engine::LoadedPart loaded(graph.file()->outline, constantsOf(graph));
  proto::GraphParts parts = loaded.parts({}, tensors);
  for (const proto::ValueInfo& output : loaded.model().graph.outputs) {
    parts.outputs.emplace_back(output.message);
  }
  return proto::modelMessage(graph.file()->outline, parts, {});
}

/// Removes the message from the front of `bytes`, and gives it.
std::string_view takeMessage(std::string_view& bytes) {
  std::uint64_t size = 0;
  const std::size_t start = kMagic.size() + sizeof(size);
  require(bytes.starts_with(kMagic) && bytes.size() >= start, "it is not one");
  std::memcpy(&size, bytes.data() + kMagic.size(), sizeof(size));
  require(size <= bytes.size() - start, "it is truncated");

  const std::string_view message = bytes.substr(start, size);
  bytes.remove_prefix(start + size);
  return message;
}

}  // namespace

std::string Graph::snapshot() const {
  const Definition& graph = *definition_;
  proto::TensorWriter tensors("snapshot");
  Encoding message = Encoding().integer(kVersionField, kVersion);
  if (graph.file() != nullptr) message.message(kModel, modelOf(graph, tensors));

  for (const Weight& weight : graph.weights()) {
    if (weight.inFile == engine::kAbsent) {
      message.message(
          weight.isListed ? kWeight : kConstant,
          tensors.tensor(proto::hollowTensor(weight.name), engine::elementsOf(weight.value)));
    }
    if (weight.isChanging) message.bytes(kChangingName, weight.name);
  }
  for (int k = 0; k < graph.size(); ++k) {
    const Vertex& vertex = graph[k];
    if (vertex.role != Role::Gradient) {
      message.message(kNode, messageOf(vertex.asGiven()));
    } else if (k == 0 || graph[k - 1].request != vertex.request) {
      message.message(kRequest, messageOf(graph.requests()[vertex.request]));
    }
  }

  const std::uint64_t size = message.size();
  require(size <= UINT32_MAX, "the graph's subgraphs and strings are too large for a snapshot");
  return Encoding(kMagic)
      .append(std::string_view(reinterpret_cast<const char*>(&size), sizeof(size)))
      .append(message)
      .append(tensors.externalFile())
      .text();
}

Graph Graph::fromSnapshot(std::span<const std::byte> snapshot) try {
  std::string_view data(reinterpret_cast<const char*>(snapshot.data()), snapshot.size());
  const std::vector<proto::Field> fields = proto::fieldsOf(takeMessage(data));
  require(!fields.empty() && fields[0].number == kVersionField, "it is damaged");
  require(fields[0].integer <= kVersion,
          "it has version {}, and this ndops knows up to {}: upgrade ndops", fields[0].integer,
          kVersion);

  Graph graph;
  for (const proto::Field& field : std::span(fields).subspan(1)) {
    proto::Source source(field.contents, data);
    if (field.number == kModel) {
      graph = Graph(readFile(source));
    } else if (field.number == kWeight || field.number == kConstant) {
      const proto::Tensor tensor = proto::parseTensor(field.contents);
      const auto add = field.number == kWeight ? &Graph::setWeight : &Graph::addConstant;
      (graph.*add)(std::string(tensor.name), engine::readTensor(tensor, source));
    } else if (field.number == kNode) {
      graph.addNode(nodeIn(field.contents));
    } else if (field.number == kRequest) {
      graph.definitionToChange().add(requestIn(field.contents));
    } else {
      require(field.number == kChangingName, "it is damaged");
      graph.weightToChange(field.contents);
    }
  }
  return graph;
} catch (const std::runtime_error& error) {
  fail("cannot read the snapshot of a graph: {}", error.what());
} catch (const Error& error) {
  fail("cannot read the snapshot of a graph: {}", error.what());
}

}  // namespace sd::graph
