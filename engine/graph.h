// The engine's form of a model. It need know neither shapes nor dtypes, which are left to the ops,
// so one graph serves inputs of any size.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/constant.h"
#include "engine/instructions/instruction.h"

namespace sd::engine {

/// Each value is defined once: as an input, as a constant, or by a node.
using ValueId = int;

/// An optional input or output that is left out.
inline constexpr ValueId kAbsent = -1;

using Ids = std::vector<ValueId>;
using Ints = std::vector<LongType>;

/// The node of the file that a node here was lowered from.
struct Origin {
  std::string name;
  std::string onnxOperator;
};

struct Node {
  std::shared_ptr<const Instruction> instruction;
  Ids inputs;
  Ids outputs;
  std::shared_ptr<const Origin> origin;
};

/// An integer that is known before any run, or else named by where a run finds it.
struct Symbol {
  enum class Kind { Number, Extent, Element };

  static Symbol of(LongType number) { return {Kind::Number, kAbsent, number}; }

  bool operator==(const Symbol&) const = default;
  bool isNumber() const { return kind == Kind::Number; }

  Kind kind;
  ValueId value;

  /// The number itself, or an axis of `value`, or a position in it.
  LongType number;
};

using Symbols = std::vector<Symbol>;

/// What holds of a value in every run that gets as far as it. Any of it may be unknown.
struct ValueFacts {
  std::optional<int> rank() const {
    return dims ? std::optional(static_cast<int>(dims->size())) : std::nullopt;
  }

  /// The dims, if they are all numbers.
  std::optional<Dims> fixedDims() const;

  std::shared_ptr<const Constant> constant = {};

  /// A constant that a run may replace.
  bool isDefault = false;

  std::optional<DataType> dtype = {};

  /// Extents that are known to be equal have one symbol.
  std::optional<Symbols> dims = {};

  /// Of a scalar or a short vector of int64, such as a shape.
  std::optional<Symbols> elements = {};
};

ValueFacts factsOf(std::shared_ptr<const Constant> constant);
ValueFacts factsOf(const Shape& shape);

struct Graph {
  ValueId addValue(ValueFacts facts = {}) {
    values.push_back(std::move(facts));
    return static_cast<ValueId>(values.size()) - 1;
  }

  ValueId addConstant(NDArray&& array) {
    return addValue(factsOf(std::make_shared<const Constant>(std::move(array))));
  }

  /// The symbol that an element shares with all that are known to equal it.
  Symbol identityOf(const Symbol& element) const;

  /// For each value, how many inputs of nodes and outputs of the graph it is.
  std::vector<int> countUses() const;

  /// Drops the nodes that no output needs.
  void prune();

  std::vector<ValueFacts> values;

  /// Each comes after those that give its inputs.
  std::vector<Node> nodes;

  Ids inputs;
  Ids outputs;
};

NDArray vectorOf(const Ints& values);

}  // namespace sd::engine
