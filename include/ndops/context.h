#pragma once

#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ndops/export.h"
#include "ndops/ndarray.h"
#include "ndops/op_arguments.h"
#include "ndops/random_generator.h"
#include "ndops/shape_list.h"

namespace sd {
class NDArrayList;
}

namespace sd::memory {
class Workspace;
}

namespace sd::ops {
class Invocation;
}

namespace sd::graph {

class Variable;
class VariableSpace;

enum class ExecutionMode : int { Undefined = 0, Training = 1, Inference = 2 };

/// Carries one call: its arrays, arguments, flags and random generator. It may be run again and
/// again, by one thread at a time, and then allocates nothing.
///
/// Arrays are given either directly (setInputArray) or as variables of a VariableSpace (pickInput),
/// in which case output k is the variable (nodeId, k). An op cannot tell the two apart.
class NDOPS_API Context : public OpArguments {
 public:
  explicit Context(int nodeId = 1, VariableSpace* variables = nullptr, bool inplace = false);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  // What an op's body and shape function read.

  int width() const {
    return static_cast<int>(inputs_.empty() ? inputKeys_.size() : inputs_.size());
  }

  /// Throws if there is no such input.
  const NDArray& input(int index) const { return *array(index); }
  const NDArray* optionalInput(int index) const { return index < width() ? array(index) : nullptr; }
  std::span<const NDArray* const> inputs() const { return {inputs_.data(), inputs_.size()}; }

  /// Has the dimensions that the shape function gave, but any strides, any dtype that the op's
  /// rules admit, and undefined contents.
  NDArray& output(int index) const {
    const bool isSet = index >= 0 && index < outputCount() && outputs_[index] != nullptr;
    require(isSet, "output {} is missing", index);
    return *outputs_[index];
  }
  int outputCount() const { return static_cast<int>(outputs_.size()); }

  /// Whether an output is the caller's, and so has values before the body runs.
  bool isSupplied(int output) const;

  /// A shape function's result, in storage that this context reuses. More can be pushed onto it.
  template <class... Shapes>
  ShapeList* outputShapes(const Shapes&... shapes) {
    outputShapes_.clear();
    (outputShapes_.push_back(shapes), ...);
    return &outputShapes_;
  }

  NDArray* array(int index) const {
    const bool isSet =
        static_cast<std::size_t>(index) < inputs_.size() && inputs_[index] != nullptr;
    return isSet ? inputs_[index] : arrayOfVariable(index);
  }
  NDArrayList* list(int index) const;

  /// For an op that passes lists on. As an array, such an input is the rank-0 empty one.
  bool isList(int index) const;

  Variable* variable(int index) const;

  // Giving arrays directly.

  /// A removable array is deleted by the context.
  void setInputArray(int index, NDArray* array, bool removable = false);
  void setOutputArray(int index, NDArray* array, bool removable = false);

  /// Keeps `array`, typically a view of the caller's memory.
  void setInput(int index, NDArray&& array);
  void setOutput(int index, NDArray&& array);

  /// Leaves the slot without an array.
  void unsetInput(int index) { unset(inputs_, index); }
  void unsetOutput(int index) { unset(outputs_, index); }

  /// After a run, the outputs include those that were allocated for it.
  std::vector<NDArray*>& fastpath_in() { return inputs_; }
  std::vector<NDArray*>& fastpath_out() { return outputs_; }
  void clearFastPath();

  // Giving arrays by reference.

  void pickInput(int id, int index = 0) { inputKeys_.emplace_back(id, index); }
  void fillInputs(std::initializer_list<int> ids);
  int nodeId() const { return nodeId_; }
  VariableSpace* getVariableSpace() const { return variables_; }

  // Settings.

  /// In place, an output that was not supplied is the input of the same number.
  bool isInplace() const { return inplace_; }
  void markInplace(bool inplace) { inplace_ = inplace; }

  /// The caller guarantees that the outputs' lengths are right: see docs/compatibility.md.
  bool shapeFunctionOverride() const { return shapeFunctionOverride_; }
  void setShapeFunctionOverride(bool overrides) { shapeFunctionOverride_ = overrides; }

  /// Whether methods that round differently from plain sums, such as Winograd's, may be used.
  bool helpersAllowed() const { return helpersAllowed_; }
  void allowHelpers(bool allowed) { helpersAllowed_ = allowed; }

  void setExecutionMode(ExecutionMode mode) { mode_ = mode; }
  bool isTraining() const { return mode_ == ExecutionMode::Training; }
  bool isInference() const { return mode_ == ExecutionMode::Inference; }

  /// The dtype of results that no input decides. Unrelated to the inputs.
  DataType dataType() const { return dataType_; }
  void setDataType(int /*index*/, DataType type) { dataType_ = type; }

  RandomGenerator& randomGenerator() { return generator_; }
  const RandomGenerator& getRng() const { return generator_; }
  void setRng(const RandomGenerator& generator) { generator_ = generator; }

  /// The output that a divergent op chose.
  int branch() const { return branch_; }
  void setBranch(int branch) { branch_ = branch; }

  /// Axes for a reduction op that has neither an axes input nor integer arguments.
  std::vector<int>* getAxis() { return &axes_; }

  /// libnd4j's tokens, which nothing here needs: temporaries come from the memory pool.
  LaunchContext* launchContext() const { return LaunchContext::defaultContext(); }
  memory::Workspace* workspace() const { return nullptr; }
  memory::Workspace* getWorkspace() const { return nullptr; }

  /// Why the latest run returned a status other than OK.
  const std::string& failure() const { return failure_; }

 private:
  friend class ops::Invocation;

  /// An array that the context owns.
  struct Kept {
    std::unique_ptr<NDArray> array;
    bool allocatedByRun = false;
  };

  static void place(std::vector<NDArray*>& arrays, std::vector<Kept>& kept, int index,
                    NDArray* array, bool removable);
  static void keep(std::vector<NDArray*>& arrays, std::vector<Kept>& kept, int index,
                   NDArray&& array);
  NDArray* arrayOfVariable(int index) const;

  static void unset(std::vector<NDArray*>& arrays, int index) {
    if (static_cast<std::size_t>(index) < arrays.size()) arrays[index] = nullptr;
  }

  std::vector<NDArray*> inputs_;
  std::vector<NDArray*> outputs_;
  std::vector<Kept> keptInputs_;
  std::vector<Kept> keptOutputs_;
  std::vector<std::pair<int, int>> inputKeys_;
  ShapeList inputShapes_;
  ShapeList outputShapes_;
  std::vector<int> axes_;
  std::string failure_;
  RandomGenerator generator_;
  VariableSpace* variables_;
  int nodeId_;
  int branch_ = 0;
  DataType dataType_ = FLOAT32;
  ExecutionMode mode_ = ExecutionMode::Undefined;
  bool inplace_;
  bool shapeFunctionOverride_ = false;
  bool helpersAllowed_ = true;
};

}  // namespace sd::graph
