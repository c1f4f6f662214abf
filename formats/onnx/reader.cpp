// The field numbers are those of onnx.proto.
#include <stdexcept>
#include <string>

#include "formats/onnx/fields.h"
#include "formats/onnx/proto.h"

namespace ndops::onnx {
namespace {

Graph readGraph(Message message, int depth);

void requireShallow(int depth) {
  if (depth > kMostNesting) {
    throw std::runtime_error("it is nested more than " + std::to_string(kMostNesting) + " deep");
  }
}

std::string_view takeDomain(Message& message) {
  const std::string_view domain = takeBytes(message);
  return domain == "ai.onnx" ? "" : domain;
}

/// A repeated field may come packed or one value at a time.
void takeIntegers(Message& message, std::vector<std::int64_t>& values) {
  if (message.wire_type() == protozero::pbf_wire_type::varint) {
    values.push_back(message.get_int64());
    return;
  }
  for (const std::int64_t value : message.get_packed_int64()) values.push_back(value);
}

Tensor readTensor(std::string_view bytes) {
  Tensor tensor;
  tensor.message = bytes;
  for (Message message = messageIn(bytes); message.next();) {
    switch (message.tag_and_type()) {
      case varintField(1):
      case bytesField(1): takeIntegers(message, tensor.dims); break;
      case varintField(2): tensor.type = message.get_int32(); break;
      case bytesField(8): tensor.name = takeBytes(message); break;
      default: message.skip();
    }
  }
  return tensor;
}

SparseTensor readSparseTensor(Message message) {
  SparseTensor tensor;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case bytesField(1): tensor.values = readTensor(takeBytes(message)); break;
      case bytesField(2): tensor.indices = readTensor(takeBytes(message)); break;
      case varintField(3):
      case bytesField(3): takeIntegers(message, tensor.dims); break;
      default: message.skip();
    }
  }
  return tensor;
}

Dimension readDimension(Message message) {
  Dimension dimension;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case varintField(1): dimension.extent = message.get_int64(); break;
      case bytesField(2): dimension.name = takeBytes(message); break;
      default: message.skip();
    }
  }
  return dimension;
}

void readTensorType(Message message, ValueInfo& info) {
  while (message.next()) {
    switch (message.tag_and_type()) {
      case varintField(1): info.type = message.get_int32(); break;
      case bytesField(2): {
        std::vector<Dimension>& shape = info.shape.emplace();
        for (Message axes = message.get_message();
             axes.next(1, protozero::pbf_wire_type::length_delimited);) {
          shape.push_back(readDimension(axes.get_message()));
        }
        break;
      }
      default: message.skip();
    }
  }
}

void readType(Message message, ValueInfo& info, int depth) {
  requireShallow(depth);
  const auto readElementType = [&](Message wrapper) {
    while (wrapper.next(1, protozero::pbf_wire_type::length_delimited)) {
      readType(wrapper.get_message(), info, depth + 1);
    }
  };

  while (message.next()) {
    switch (message.tag_and_type()) {
      case bytesField(1): readTensorType(message.get_message(), info); break;
      case bytesField(4):
        info.isExotic |= info.isSequence;
        info.isSequence = true;
        readElementType(message.get_message());
        break;
      case bytesField(9):
        info.isExotic |= info.isSequence;
        info.isOptional = true;
        readElementType(message.get_message());
        break;
      case bytesField(5):
      case bytesField(7):
      case bytesField(8): info.isExotic = true; [[fallthrough]];
      default: message.skip();
    }
  }
}

ValueInfo readValueInfo(std::string_view bytes) {
  ValueInfo info;
  info.message = bytes;
  for (Message message = messageIn(bytes); message.next();) {
    switch (message.tag_and_type()) {
      case bytesField(1): info.name = takeBytes(message); break;
      case bytesField(2): readType(message.get_message(), info, 0); break;
      case bytesField(3): info.doc = takeBytes(message); break;
      default: message.skip();
    }
  }
  return info;
}

Attribute readAttribute(Message message, int depth) {
  enum SingleType { kOneFloat = 1, kOneInt = 2, kOneString = 3 };

  Attribute attribute;
  std::int32_t type = 0;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case bytesField(1): attribute.name = takeBytes(message); break;
      case bytesField(21): attribute.reference = takeBytes(message); break;
      case varintField(20): type = message.get_int32(); break;
      case floatField(2):
      case floatField(7): attribute.floats.push_back(message.get_float()); break;
      case bytesField(7):
        for (const float value : message.get_packed_float()) attribute.floats.push_back(value);
        break;
      case varintField(3):
      case varintField(8):
      case bytesField(8): takeIntegers(message, attribute.ints); break;
      case bytesField(4):
      case bytesField(9): attribute.strings.push_back(takeBytes(message)); break;
      case bytesField(5): attribute.tensors.push_back(readTensor(takeBytes(message))); break;
      case bytesField(6):
        attribute.graphs.push_back(readGraph(message.get_message(), depth + 1));
        break;
      case bytesField(22):
        attribute.sparseTensors.push_back(readSparseTensor(message.get_message()));
        break;
      default: message.skip();
    }
  }

  // Writers for proto3 leave out a value that is 0 or empty.
  if (type == kOneFloat) attribute.floats.resize(1);
  if (type == kOneInt) attribute.ints.resize(1);
  if (type == kOneString) attribute.strings.resize(1);
  return attribute;
}

Node readNode(std::string_view bytes, int depth) {
  Node node;
  node.message = bytes;
  for (Message message = messageIn(bytes); message.next();) {
    switch (message.tag_and_type()) {
      case bytesField(1): node.inputs.push_back(takeBytes(message)); break;
      case bytesField(2): node.outputs.push_back(takeBytes(message)); break;
      case bytesField(3): node.name = takeBytes(message); break;
      case bytesField(4): node.type = takeBytes(message); break;
      case bytesField(5):
        node.attributes.push_back(readAttribute(message.get_message(), depth));
        break;
      case bytesField(6): node.doc = takeBytes(message); break;
      case bytesField(7): node.domain = takeDomain(message); break;
      case bytesField(8): node.overload = takeBytes(message); break;
      default: message.skip();
    }
  }
  return node;
}

Graph readGraph(Message message, int depth) {
  requireShallow(depth);

  Graph graph;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case bytesField(1): graph.nodes.push_back(readNode(takeBytes(message), depth)); break;
      case bytesField(5): graph.initializers.push_back(readTensor(takeBytes(message))); break;
      case bytesField(11): graph.inputs.push_back(readValueInfo(takeBytes(message))); break;
      case bytesField(12): graph.outputs.push_back(readValueInfo(takeBytes(message))); break;
      case bytesField(13): graph.valueInfos.push_back(takeBytes(message)); break;
      case bytesField(15):
        graph.sparseInitializers.push_back(readSparseTensor(message.get_message()));
        break;
      default: message.skip();
    }
  }
  return graph;
}

Opset readOpset(Message message) {
  Opset opset;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case bytesField(1): opset.domain = takeDomain(message); break;
      case varintField(2): opset.version = message.get_int64(); break;
      default: message.skip();
    }
  }
  return opset;
}

Function readFunction(Message message) {
  Function function;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case bytesField(1): function.name = takeBytes(message); break;
      case bytesField(4): function.inputs.push_back(takeBytes(message)); break;
      case bytesField(5): function.outputs.push_back(takeBytes(message)); break;
      case bytesField(7): function.nodes.push_back(readNode(takeBytes(message), 0)); break;
      case bytesField(9): function.opsets.push_back(readOpset(message.get_message())); break;
      case bytesField(10): function.domain = takeDomain(message); break;
      case bytesField(11):
        function.defaults.push_back(readAttribute(message.get_message(), 0));
        break;
      case bytesField(13): function.overload = takeBytes(message); break;
      default: message.skip();
    }
  }
  return function;
}

void refuseOtherFormats(std::string_view file) {
  const auto refuseIf = [](bool isOther, const char* reason) {
    if (isOther) throw std::runtime_error(reason);
  };
  const auto hasAt = [&](std::size_t offset, std::string_view magic) {
    return file.size() >= offset && file.substr(offset).starts_with(magic);
  };

  refuseIf(file.empty(), "it is empty");
  refuseIf(hasAt(0, "version https://git-lfs"), "it is a Git LFS pointer: fetch the file itself");
  refuseIf(hasAt(0, "PK\3\4"), "it is a zip archive, such as a PyTorch checkpoint, and not ONNX");
  refuseIf(hasAt(0, "\x1f\x8b"), "it is compressed with gzip: unpack it first");
  refuseIf(hasAt(0, "<!") || hasAt(0, "<html"), "it is a web page: download the raw file");
  refuseIf(hasAt(0, "GGUF"), "it is a GGUF file, and not ONNX");
  refuseIf(hasAt(4, "ORTM"), "it is in ONNX Runtime's own format: use the .onnx file");
  refuseIf(hasAt(7, std::string_view("\0{\"", 3)),
           "it is a safetensors file, which holds no graph");
}

}  // namespace

Tensor parseTensor(std::string_view message) try {
  return readTensor(message);
} catch (const protozero::exception&) {
  throw std::runtime_error("a tensor is damaged");
}

std::optional<ValueInfo> parseValueInfo(std::string_view message) try {
  return readValueInfo(message);
} catch (const protozero::exception&) {
  return std::nullopt;
}

Model parseModel(std::string_view file) try {
  refuseOtherFormats(file);

  Model model;
  bool hasGraph = false;
  for (Message message = messageIn(file); message.next();) {
    switch (message.tag_and_type()) {
      case varintField(1): model.irVersion = message.get_int64(); break;
      case bytesField(7):
        model.graph = readGraph(message.get_message(), 0);
        hasGraph = true;
        break;
      case bytesField(8): model.opsets.push_back(readOpset(message.get_message())); break;
      case bytesField(14): model.metadata.push_back(readProperty(message.get_message())); break;
      case bytesField(25): model.functions.push_back(readFunction(message.get_message())); break;
      default: message.skip();
    }
  }
  if (!hasGraph) throw std::runtime_error("it holds no graph, and so is not an ONNX model");
  return model;
} catch (const protozero::end_of_buffer_exception&) {
  throw std::runtime_error("it is truncated, or is not an ONNX model");
} catch (const protozero::exception&) {
  throw std::runtime_error("it is damaged, or is not an ONNX model");
}

}  // namespace ndops::onnx
