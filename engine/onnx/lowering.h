// How an ONNX operator becomes calls of registered ops:
//
//   ONNX_OPERATOR(Gemm, 7) {
//     const double alpha = node.floatAttribute("alpha", 1);
//     node.give(node.call("matmul", {node.input(0), node.input(1)}, {.floats = {alpha}}));
//   }
//
// A lowering sees the node's attributes and opset, but no shape, dtype or value. What depends on
// those is the business of an op. The passes later fold what is constant, so a lowering need not.
#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "engine/graph.h"
#include "engine/instructions/call.h"

namespace ndops::onnx {
struct Attribute;
struct Node;
}  // namespace ndops::onnx

namespace sd::engine {

namespace proto = ndops::onnx;

class Scope;
struct Subgraph;

/// One node of the file, while it is lowered. Every refusal is an Error, which gets the node's
/// name.
class Lowering {
 public:
  Lowering(const proto::Node& node, Scope& scope, int version);

  /// Of the opset of the node's domain.
  int version() const { return version_; }
  std::string_view type() const;

  // Inputs and outputs.

  int inputCount() const { return static_cast<int>(inputs_.size()); }
  bool has(int input) const { return optionalInput(input) != kAbsent; }

  /// Throws if it is missing.
  ValueId input(int index) const;

  /// kAbsent if it is missing.
  ValueId optionalInput(int index) const;

  /// All from `first` on, of which some may be kAbsent.
  Ids inputs(int first = 0) const;

  int outputCount() const { return static_cast<int>(outputs_.size()); }
  bool wants(int output) const;

  /// An output that the node does not have is ignored. Loading fails if a wanted one is not given.
  void give(ValueId value) { give(0, value); }
  void give(int output, ValueId value);
  void giveAll(const Ids& values);

  // Attributes. Those without a fallback throw if it is missing.

  bool hasAttribute(std::string_view name) const { return find(name) != nullptr; }
  LongType intAttribute(std::string_view name) const;
  LongType intAttribute(std::string_view name, LongType fallback) const;
  bool flag(std::string_view name, bool fallback = false) const;
  double floatAttribute(std::string_view name) const;
  double floatAttribute(std::string_view name, double fallback) const;
  std::string_view textAttribute(std::string_view name, std::string_view fallback) const;
  NDArray tensorAttribute(std::string_view name) const;

  /// The position of a text attribute among `choices`. Throws if it is none of them.
  LongType choice(std::string_view name, std::string_view fallback,
                  std::initializer_list<std::string_view> choices) const;

  /// Empty if it is missing.
  Ints intsAttribute(std::string_view name) const;
  std::vector<double> floatsAttribute(std::string_view name) const;
  std::vector<std::string_view> textsAttribute(std::string_view name) const;

  // Adding to the graph.

  /// Inputs that are kAbsent are left out of the call. Broadcasting ops follow NumPy's rules.
  ValueId call(std::string_view op, Ids inputs, Arguments arguments = {});
  Ids callAll(std::string_view op, int outputs, Ids inputs, Arguments arguments = {});
  Ids add(std::shared_ptr<const Instruction> instruction, int outputs, Ids inputs);

  ValueId constant(NDArray&& array);

  /// The tensor of an attribute, whose stored type is noted.
  ValueId constantFrom(std::string_view attribute);

  /// A binary op converts its second operand to the dtype of its first, so a number can follow any.
  ValueId scalar(double value, DataType type = DOUBLE);

  /// A scalar and a vector of int64.
  ValueId integer(LongType value);
  ValueId integers(const Ints& values);

  /// Lowers the graph of an attribute, and appends the outer values that it sees to `inputs`.
  Subgraph subgraph(std::string_view name, Ids& inputs);

  /// ONNX's code for the type of a tensor that the file spells out, and else 0. Such a tensor of 2
  /// or 4 bits has been widened to bytes.
  int storedTypeOf(ValueId value) const;

  const Ids& outputs() const { return outputs_; }

 private:
  const proto::Attribute* find(std::string_view name) const;

  const proto::Node& node_;
  Scope& scope_;
  int version_;
  std::shared_ptr<const Origin> origin_;
  Ids inputs_;
  Ids outputs_;
};

/// The dtype for a code of TensorProto.DataType. Throws if there is none.
DataType dtypeOfOnnx(LongType code);

struct Operator {
  std::string_view domain;
  std::string_view type;

  /// The first opset of its domain that is understood.
  int since;
  void (*lower)(Lowering& node);
};

bool registerOperator(const Operator& entry);

}  // namespace sd::engine

#define NDOPS_LOWERING(NAME, DOMAIN, TYPE, SINCE)                    \
  static void NAME(::sd::engine::Lowering&);                         \
  [[maybe_unused]] static const bool NAME##_is_registered =          \
      ::sd::engine::registerOperator({DOMAIN, #TYPE, SINCE, &NAME}); \
  static void NAME(::sd::engine::Lowering& node)

/// Followed by a body that sees the Lowering `node`. It serves the opsets from SINCE on, which is 7
/// for any operator that is older.
#define ONNX_OPERATOR(TYPE, SINCE) NDOPS_LOWERING(lower##TYPE, "", TYPE, SINCE)

#define MICROSOFT_OPERATOR(TYPE) NDOPS_LOWERING(lowerMicrosoft##TYPE, "com.microsoft", TYPE, 1)

/// For an operator that is OP of all its inputs, and has no attributes.
#define ONNX_OPERATOR_IS(TYPE, SINCE, OP)    \
  ONNX_OPERATOR(TYPE, SINCE) {               \
    node.give(node.call(OP, node.inputs())); \
  }                                          \
  static_assert(true)
