#pragma once

#include <initializer_list>
#include <optional>
#include <vector>

#include "ndops/data_type.h"
#include "ndops/export.h"

namespace sd::ops {

/// One input, output or argument of an op.
struct OpParameter {
  enum class Kind { Input, Output, Float, Int, Bool, Dtype };

  /// An optional parameter may be left out. A variadic one stands for any number of its kind.
  enum class Arity { Required, Optional, Variadic };

  const char* name;
  Kind kind;
  Arity arity;

  /// What leaving out an optional argument amounts to, where a value can say it.
  std::optional<double> defaultValue;

  /// Whether the op writes to this input.
  bool isChanged = false;
};

/// What an op says of itself in DESCRIBE_OP. Parameters of each kind are listed in their order.
/// Texts must be literals.
class NDOPS_API OpDescription {
 public:
  OpDescription& summary(const char* text);

  OpDescription& input(const char* name);
  OpDescription& optionalInput(const char* name);
  OpDescription& inputs(const char* name);

  /// An input that the op writes to, so that callers must not pass read-only memory.
  OpDescription& changedInput(const char* name);

  OpDescription& output(const char* name);
  OpDescription& optionalOutput(const char* name);
  OpDescription& outputs(const char* name);

  OpDescription& floatArg(const char* name);
  OpDescription& floatArg(const char* name, double defaultValue);
  OpDescription& optionalFloatArg(const char* name);
  OpDescription& floatArgs(const char* name);

  OpDescription& intArg(const char* name);
  OpDescription& intArg(const char* name, LongType defaultValue);
  OpDescription& optionalIntArg(const char* name);
  OpDescription& intArgs(const char* name);

  OpDescription& boolArg(const char* name);
  OpDescription& boolArg(const char* name, bool defaultValue);
  OpDescription& optionalBoolArg(const char* name);

  OpDescription& dtypeArg(const char* name, DataType defaultValue);
  OpDescription& optionalDtypeArg(const char* name);

  /// The op that differentiates this one. It gets the same arguments, and its arrays are matched by
  /// name: an input called as one of this op's inputs or outputs is that array; "grad" is the
  /// gradient of the first output and "grad_NAME" that of output NAME; and its output "grad_NAME"
  /// is the gradient of this op's input NAME.
  OpDescription& gradient(const char* opName);

  /// The names of the same operation elsewhere.
  OpDescription& onnx(const char* name);
  OpDescription& tensorflow(const char* name);

  /// Empty for an op that has no description.
  const char* summary() const { return summary_; }

  /// Null if the op names none.
  const char* gradient() const { return gradient_; }

  const std::vector<OpParameter>& parameters() const { return parameters_; }
  std::vector<OpParameter> parameters(OpParameter::Kind kind) const;
  const std::vector<const char*>& onnxNames() const { return onnxNames_; }
  const std::vector<const char*>& tensorflowNames() const { return tensorflowNames_; }

 private:
  OpDescription& add(const char* name, OpParameter::Kind kind, OpParameter::Arity arity,
                     std::optional<double> defaultValue = std::nullopt);

  const char* summary_ = "";
  const char* gradient_ = nullptr;
  std::vector<OpParameter> parameters_;
  std::vector<const char*> onnxNames_;
  std::vector<const char*> tensorflowNames_;
};

}  // namespace sd::ops
