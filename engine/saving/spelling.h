// How a call of an op is spelled in standard ONNX operators: the reverse of a lowering. A rule
// declines unless they mean the same for all that is known of the inputs, and the call is then
// saved in org.ndops.
#pragma once

#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "engine/graph.h"
#include "engine/instructions/call.h"
#include "formats/onnx/writer.h"

namespace sd::engine {

using ndops::onnx::Attributes;

/// What is known of a shape. An extent that is unknown is -1.
struct KnownShape {
  int size() const { return static_cast<int>(dims.size()); }
  bool hasRank(int rank) const { return isWhole && size() == rank; }

  /// The last axes, or all of them if it is whole.
  Ints dims = {};
  bool isWhole = false;
};

/// A value of the file that is being written.
struct SavedValue {
  std::string name = {};
  std::optional<DataType> dtype = {};
  KnownShape shape = {};
  std::shared_ptr<const Constant> constant = {};

  /// Its dtype is unknown, and the first call that reads it may assume one.
  bool isOpenInput = false;
};

/// One call, while it is spelled.
class Spelling {
 public:
  /// Thrown by `require`.
  struct Declined {};

  /// New values get names that start with `name` and are not among those `taken`.
  Spelling(std::string name, std::vector<SavedValue*> inputs, const Arguments& arguments, int opset,
           std::unordered_set<std::string>& taken);

  int opset() const { return opset_; }
  int inputCount() const { return static_cast<int>(inputs_.size()); }
  const Arguments& arguments() const { return arguments_; }

  double floatArg(int index, double fallback) const;
  LongType intArg(int index, LongType fallback) const;
  bool boolArg(int index) const;

  /// Ends the rule unless the condition holds.
  static void require(bool condition);
  void takes(int least, int most) const { require(inputCount() >= least && inputCount() <= most); }

  /// Declines unless its dtype is known, or may be assumed.
  const SavedValue& input(int index, DataType assumed);

  // Each gives an input, and declines unless it is of that kind.
  const SavedValue& any(int index);
  const SavedValue& real(int index);
  const SavedValue& indices(int index);
  const SavedValue& ofType(int index, DataType type);

  /// The integer arguments, or in their place an input that is a constant.
  Ints listOr(int input) const;

  /// For an attribute, which would round an argument that float64 inputs see whole.
  float attributeFrom(double number);

  /// Adds a node. Its result has the dtype of its first input, unless the rule then changes that.
  SavedValue add(std::string type, const std::vector<SavedValue>& inputs, KnownShape shape,
                 Attributes attributes = {});

  /// An elementwise node of two inputs, which must broadcast as in libnd4j.
  SavedValue addBroadcasting(std::string type, const SavedValue& a, const SavedValue& b);

  /// With a list that is an attribute before opset `since`, and an input from then on.
  SavedValue addWithAxes(std::string type, const SavedValue& x, const Ints& axes, int since,
                         KnownShape shape, Attributes attributes = {});

  SavedValue constant(NDArray&& array);
  SavedValue cast(const SavedValue& x, DataType type);
  SavedValue transposed(const SavedValue& x, const Ints& axes);

  /// Gives the last node's output the call's name.
  std::vector<ndops::onnx::NewNode> finish();

 private:
  std::string name_;
  std::vector<SavedValue*> inputs_;
  const Arguments& arguments_;
  int opset_;
  std::unordered_set<std::string>& taken_;
  std::vector<ndops::onnx::NewNode> nodes_;
};

/// NumPy's rule.
KnownShape broadcast(KnownShape a, KnownShape b);

/// Adds the nodes for a call of `op`, of which the last gives the result. Nothing if the op has no
/// rule, or that declines.
std::optional<SavedValue> spellInStandardOperators(std::string_view op, Spelling& call);

}  // namespace sd::engine
