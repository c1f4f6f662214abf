// The messages of an ONNX file that the engine needs. They borrow their texts from the file's
// bytes.
//
// A refusal is a std::runtime_error with a reason that can follow the file's name.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace ndops::onnx {

/// Of graphs in graphs, functions in functions, and both together.
inline constexpr int kMostNesting = 32;

/// TensorProto.DataType. Those that are left out cannot be read.
enum ElementType : std::int32_t {
  kFloat = 1,
  kUint8 = 2,
  kInt8 = 3,
  kUint16 = 4,
  kInt16 = 5,
  kInt32 = 6,
  kInt64 = 7,
  kString = 8,
  kBool = 9,
  kFloat16 = 10,
  kDouble = 11,
  kUint32 = 12,
  kUint64 = 13,
  kBfloat16 = 16,
  kUint4 = 21,
  kInt4 = 22,
  kUint2 = 25,
  kInt2 = 26,
};

struct Tensor {
  std::string_view name;
  std::vector<std::int64_t> dims;
  std::int32_t type = 0;

  /// The whole message, whose elements are left to formats/onnx/tensor_data.h.
  std::string_view message;
};

struct SparseTensor {
  Tensor values;
  Tensor indices;
  std::vector<std::int64_t> dims;
};

struct Dimension {
  /// Negative if it varies.
  std::int64_t extent = -1;
  std::string_view name;
};

struct ValueInfo {
  std::string_view name;
  bool isSequence = false;
  bool isOptional = false;

  /// A map, a sparse tensor, or a sequence of anything but tensors.
  bool isExotic = false;

  /// 0 if it is not given.
  std::int32_t type = 0;
  std::optional<std::vector<Dimension>> shape;
  std::string_view doc;
  std::string_view message;
};

struct Graph;

/// A single value is a list of one.
struct Attribute {
  std::string_view name;

  /// In a function: the caller's attribute that this one stands for.
  std::string_view reference;

  std::vector<float> floats;
  std::vector<std::int64_t> ints;
  std::vector<std::string_view> strings;
  std::vector<Tensor> tensors;
  std::vector<SparseTensor> sparseTensors;
  std::vector<Graph> graphs;
};

struct Node {
  std::string_view name;
  std::string_view type;
  std::string_view domain;
  std::string_view overload;
  std::vector<std::string_view> inputs;
  std::vector<std::string_view> outputs;
  std::vector<Attribute> attributes;
  std::string_view doc;
  std::string_view message;
};

struct Graph {
  std::vector<Node> nodes;
  std::vector<Tensor> initializers;
  std::vector<SparseTensor> sparseInitializers;
  std::vector<ValueInfo> inputs;
  std::vector<ValueInfo> outputs;

  /// Of other values. Only saving needs them, so they are left to parseValueInfo.
  std::vector<std::string_view> valueInfos;
};

struct Opset {
  std::string_view domain;
  std::int64_t version = 0;
};

struct Function {
  std::string_view name;
  std::string_view domain;
  std::string_view overload;
  std::vector<std::string_view> inputs;
  std::vector<std::string_view> outputs;
  std::vector<Attribute> defaults;
  std::vector<Node> nodes;
  std::vector<Opset> opsets;
};

struct Property {
  std::string_view key;
  std::string_view value;
};

/// The default domain is always "" here, and never "ai.onnx".
struct Model {
  std::int64_t irVersion = 0;
  std::vector<Opset> opsets;
  Graph graph;
  std::vector<Function> functions;
  std::vector<Property> metadata;
};

Model parseModel(std::string_view file);
Tensor parseTensor(std::string_view message);

/// Nothing if it is damaged.
std::optional<ValueInfo> parseValueInfo(std::string_view message);

}  // namespace ndops::onnx
