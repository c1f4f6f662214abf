#pragma once

#include <initializer_list>
#include <optional>
#include <vector>

#include "ndops/data_type.h"
#include "ndops/export.h"

// Part of the symbols that hand out descriptions. It changes with their layout, so that a binary
// which reads an older one is refused by the loader. One that only describes ops still loads.
#define NDOPS_DESCRIPTION_LAYOUT [[gnu::abi_tag("facts")]]

namespace sd {
class NDArray;
}

namespace sd::graph {
class Context;
}

namespace sd::kernels {
struct FormulaCall;
}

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

  // What OpDescription's modifiers say. A text is null if there is none.
  bool isOperand = false;
  bool holdsIndices = false;
  bool holdsDtype = false;
  bool givesOnlyShape = false;
  const char* meaning = nullptr;
  const char* shape = nullptr;
  const char* dtype = nullptr;
};

/// What graphs and bindings need to know of an op as a whole. See OpDescription's setters.
struct OpFacts {
  /// What becomes of operands of mixed kinds in a call that promotes.
  enum class Promotion {
    /// They get a common dtype, unless the first is of the widest kind and so decides it.
    UnlessFirstIsWidest,
    Always,
    Never,
  };

  using OperandTest = bool (*)(const graph::Context& block, int input);
  using ViewForm = std::optional<NDArray> (*)(const graph::Context& block, int output);
  using FormulaForm = kernels::FormulaCall (*)(const graph::Context& block);

  const char* family = "plugins";
  Promotion promotion = Promotion::UnlessFirstIsWidest;
  OperandTest isOperand = nullptr;
  ViewForm viewForm = nullptr;
  FormulaForm formulaForm = nullptr;
  bool keepsLayout = false;
  bool draws = false;
  bool prints = false;
  bool stopsGradients = false;
  bool passesListsOn = false;
  bool zeroIsNoSeedInGraphs = false;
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

  // Modifiers, which say more of the parameter that was listed last.

  /// A line on what it means, where its name does not say.
  OpDescription& about(const char* meaning);

  /// An array's shape: "like NAME", or extents as in "[..., M, N + 1]", or else words. An output
  /// needs none if the op's macro decides it, or if it is the gradient of an input.
  OpDescription& shaped(const char* shape);

  /// An output's dtype: "like NAME", or a dtype's name, or else words. By default it is that of the
  /// array that its shape is like, or else of the first input.
  OpDescription& typed(const char* dtype);

  /// An input whose values are combined with others', so that mixed kinds may be promoted. Both
  /// inputs of a broadcasting op are.
  OpDescription& operand();

  /// An input of indices, axes or sizes. Written as a list of numbers, it stays in integers.
  OpDescription& indices();

  /// A float or integer argument that holds a dtype's code.
  OpDescription& dtypeCode();

  /// An input whose shape and dtype are all that the op reads.
  OpDescription& shapeOnly();

  // Facts about the whole op.

  OpDescription& family(const char* name);
  OpDescription& promotes(OpFacts::Promotion promotion);

  /// For a list of inputs that holds both operands and indices.
  OpDescription& operandsWhere(OpFacts::OperandTest isOperand);

  /// Gives an output as a view of input 0, which a model then uses in place of running the body, or
  /// nothing if the strides allow none. Input 0 is neither empty nor of strings, but nothing else
  /// has been checked.
  OpDescription& viewOf(OpFacts::ViewForm form);

  /// Names the elementwise formula that the op is on floats of one dtype, which a model may then
  /// fuse with its neighbours. `form` sees the arguments, and as input 0 a float64 scalar. The
  /// formulas are not installed, so this is for built-in ops.
  OpDescription& formula(OpFacts::FormulaForm form);

  /// The op works best if the axes of its first output lie in memory as those of its inputs do, and
  /// a model then supplies such an output. Elementwise ops need not say so.
  OpDescription& keepsLayout();

  /// Effects, for which a model neither folds the op nor merges two calls of it.
  OpDescription& draws();
  OpDescription& prints();

  /// A graph's reverse pass ends here.
  OpDescription& stopsGradients();

  /// Its inputs may be array lists too: see Context::isList.
  OpDescription& passesListsOn();

  /// Its one integer argument is a seed, which a graph leaves out if it is 0.
  OpDescription& zeroIsNoSeedInGraphs();

  /// The op that differentiates this one. It gets the same arguments, and its arrays are matched by
  /// name: an input called as one of this op's inputs or outputs is that array; "grad" is the
  /// gradient of the first output and "grad_NAME" that of output NAME; and its output "grad_NAME"
  /// is the gradient of this op's input NAME.
  OpDescription& gradient(const char* opName);

  /// The names of its counterparts elsewhere, whose arguments and edge cases may differ.
  OpDescription& onnx(const char* name);
  OpDescription& tensorflow(const char* name);

  /// Empty for an op that has no description.
  const char* summary() const { return summary_; }

  /// Null if the op names none.
  const char* gradient() const { return gradient_; }

  const std::vector<OpParameter>& parameters() const { return parameters_; }
  NDOPS_DESCRIPTION_LAYOUT std::vector<OpParameter> parameters(OpParameter::Kind kind) const;
  const OpFacts& facts() const { return facts_; }
  const std::vector<const char*>& onnxNames() const { return onnxNames_; }
  const std::vector<const char*>& tensorflowNames() const { return tensorflowNames_; }

 private:
  friend class DeclarableOp;

  OpParameter& last();
  OpDescription& add(const char* name, OpParameter::Kind kind, OpParameter::Arity arity,
                     std::optional<double> defaultValue = std::nullopt);

  const char* summary_ = "";
  const char* gradient_ = nullptr;
  std::vector<OpParameter> parameters_;
  std::vector<const char*> onnxNames_;
  std::vector<const char*> tensorflowNames_;
  OpFacts facts_;
};

}  // namespace sd::ops
