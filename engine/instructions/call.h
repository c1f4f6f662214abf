#pragma once

#include <optional>
#include <vector>

#include "engine/instructions/instruction.h"
#include "kernels/elementwise/formula_call.h"
#include "ndops/declarable_op.h"

namespace sd::engine {

struct Arguments {
  void loadInto(Context& block) const;

  std::vector<double> floats = {};
  std::vector<LongType> ints = {};
  std::vector<bool> bools = {};
  std::vector<DataType> dtypes = {};
};

/// So that a failed call holds on to nothing.
struct ClearOnExit {
  ~ClearOnExit() { block.clearFastPath(); }

  Context& block;
};

/// Whether all are row-major arrays with elements.
bool areRowMajor(std::span<const Input> inputs);

/// Runs an op of the registry. Absent inputs are left out of the call. An op that declares a view
/// copies nothing, and an elementwise one overwrites an input that is spent. One that keeps its
/// layout gets an output whose axes lie as those of its input do.
class Call final : public Instruction {
 public:
  /// To libnd4j, [1] and [1, 1] are scalars that add no axes to the other operand.
  enum class Broadcasting { AsInLibnd4j, AsInNumpy };

  Call(std::string_view op, Arguments arguments,
       Broadcasting broadcasting = Broadcasting::AsInNumpy);

  /// For a gradient op, which is given gradients of just the right shapes.
  struct GradientRoles {
    /// For each output, the input that it is the gradient of, or -1.
    std::vector<int> differentiated;

    /// An input that is an incoming gradient.
    int incoming;
  };

  Call(std::string_view op, Arguments arguments, GradientRoles roles);

  /// A call like this one whose first output has axis 1 innermost, whatever its inputs have.
  std::shared_ptr<const Call> withChannelsLast() const;

  void run(Operands operands, Session& session) const override;
  std::string_view name() const override { return *op_.getOpName(); }
  const Call* asCall() const override { return this; }

  /// The inputs need no memory, unless the shapes depend on their values.
  std::vector<Shape> outputShapes(std::span<const Input> inputs, Session& session) const;

  /// Whether equal inputs give equal outputs, and nothing else happens.
  bool isPure() const { return isPure_; }
  bool readsOnlyShapeOf(int input) const;

  ops::DeclarableOp& op() const { return op_; }
  const Arguments& arguments() const { return arguments_; }

  // What the kind of op says of its output.
  bool keepsShape() const;
  bool broadcastsAsNumpy() const { return alignsRanks_; }
  bool givesBools() const;

  /// The formula that it is on so many inputs, if any.
  kernels::FormulaCall formula(int inputs, Session& session) const;

  /// Equal for calls that do the same.
  std::string key() const;

 private:
  void load(std::span<const Input> inputs, Context& block) const;
  bool giveViews(std::span<Value> outputs, const Context& block) const;
  bool giveRowMajorViews(std::span<Value> outputs, const Context& block) const;
  const NDArray* reusableInput(std::span<const Input> inputs) const;
  void supplyOutputInLayout(Context& block) const;
  void supplyGradientsInLayout(Context& block) const;

  ops::DeclarableOp& op_;
  Arguments arguments_;
  ops::OpFacts::ViewForm viewForm_;
  ops::OpFacts::FormulaForm formulaForm_;
  std::vector<int> changedInputs_;
  std::vector<int> shapeOnlyInputs_;
  std::optional<GradientRoles> gradientRoles_;
  bool alignsRanks_;
  bool isPure_;
  bool mayOverwriteInput_;
  bool keepsLayout_;
  bool givesChannelsLast_ = false;
};

}  // namespace sd::engine
