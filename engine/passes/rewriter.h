// How a pass replaces a pattern of calls. A rule sees each node in turn as the end of its pattern,
// looks back from there, and gives the value that takes the node's place:
//
//   ValueId dropDoubleNegation(Rewriter& graph, Match node) {
//     const Match inner = graph.made(node[0], "negative");
//     return node.is("negative") && inner ? inner[0] : kAbsent;
//   }
//
// What a rule looks back at has been rewritten already. Nodes that are left without a use go.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string_view>

#include "engine/graph.h"
#include "engine/instructions/call.h"

namespace sd::engine {

/// A node, or nothing. Every member may be used in either case.
class Match {
 public:
  Match() = default;
  explicit Match(const Node* node) : node_(node) {}

  explicit operator bool() const { return node_ != nullptr; }

  /// Null unless it is a call.
  const Call* call() const { return node_ != nullptr ? node_->instruction->asCall() : nullptr; }
  bool is(std::string_view op) const { return call() != nullptr && call()->name() == op; }
  bool is(std::string_view op, int inputs) const { return is(op) && size() == inputs; }

  /// The inputs, with kAbsent past their end.
  int size() const { return node_ != nullptr ? static_cast<int>(node_->inputs.size()) : 0; }
  ValueId operator[](int index) const { return index < size() ? node_->inputs[index] : kAbsent; }
  ValueId output() const { return node_ != nullptr ? node_->outputs[0] : kAbsent; }

  /// As those of a Context.
  const Arguments& arguments() const;
  double floatArg(int index, double fallback) const;
  LongType intArg(int index, LongType fallback) const;
  bool boolArg(int index, bool fallback) const;

  /// There must be one.
  const Node& node() const { return *node_; }

 private:
  const Node* node_ = nullptr;
};

class Rewriter {
 public:
  /// Gives kAbsent, or throws an Error, to leave the node as it is.
  using Rule = FunctionRef<ValueId(Rewriter&, Match)>;

  /// Offers every node of one output to the rules, until one takes it.
  static void apply(Graph& graph, std::initializer_list<Rule> rules);

  // Looking back. Any value may be kAbsent.

  Match producerOf(ValueId value) const;

  /// The call of `op` whose only output the value is.
  Match made(ValueId value, std::string_view op) const;
  Match made(ValueId value, std::string_view op, int inputs) const;

  /// A copy, since adding values moves them.
  ValueFacts facts(ValueId value) const;
  std::optional<int> rankOf(ValueId value) const;
  std::optional<DataType> dtypeOf(ValueId value) const;
  const Constant* constantOf(ValueId value) const;

  /// Whether one node, and nothing else, reads it.
  bool hasOneUse(ValueId value) const { return usesOf(value) == 1; }
  int usesOf(ValueId value) const;

  /// The identities of the elements of a list.
  std::optional<Symbols> symbolsIn(ValueId list) const;
  std::optional<Ints> integersIn(ValueId list) const;

  /// A constant float of one element, which adds no axis to `other` if the two are broadcast.
  std::optional<double> numberBeside(ValueId number, ValueId other) const;

  struct WithNumber {
    ValueId value;
    double number;
  };

  /// For a call of a commutative `op` on a value and such a number.
  std::optional<WithNumber> withNumber(Match node, std::string_view op) const;

  /// Whether `axis` is known to be the last of the value.
  bool isLastAxis(LongType axis, ValueId value) const;

  // Adding, before the node that is on offer.

  ValueId call(std::string_view op, Ids inputs, Arguments arguments = {});
  ValueId add(std::shared_ptr<const Instruction> instruction, Ids inputs);
  Ids addAll(std::shared_ptr<const Instruction> instruction, int outputs, Ids inputs);
  ValueId constant(NDArray&& array) { return graph_.addConstant(std::move(array)); }

  /// Errors and times of what is added then go by this node's name.
  void speakFor(Match node) { origin_ = node.node().origin; }

 private:
  explicit Rewriter(Graph& graph);

  void offer(Node node, std::initializer_list<Rule> rules);
  void append(Node node);
  void replace(ValueId old, ValueId fresh);
  ValueId survivorOf(ValueId value) const;

  Graph& graph_;
  std::deque<Node> nodes_;
  std::vector<const Node*> producers_;
  std::vector<int> uses_;
  Ids survivors_;
  std::shared_ptr<const Origin> origin_;
};

}  // namespace sd::engine
