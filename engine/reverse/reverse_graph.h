#pragma once

#include <unordered_map>

#include "engine/graph.h"
#include "engine/instructions/call.h"
#include "engine/reverse/instructions.h"

namespace sd::engine {

/// Adds the nodes of one reverse pass to a graph, and sums the gradient of each value.
class ReverseGraph {
 public:
  /// `isActive` tells of each value whether a gradient that reaches it leads to a wanted one.
  ReverseGraph(Graph& graph, std::vector<bool> isActive, bool mayBeDead)
      : graph_(graph), isActive_(std::move(isActive)), mayBeDead_(mayBeDead) {}

  bool isActive(ValueId value) const { return value != kAbsent && isActive_[value]; }

  /// Whether the graph has branches, so that any gradient may be dead.
  bool mayBeDead() const { return mayBeDead_; }

  /// A copy, since adding values moves them.
  ValueFacts facts(ValueId value) const { return graph_.values[value]; }

  /// Adds `term` to the gradient of a value, if that is active.
  void contribute(ValueId value, ValueId term);

  /// The sum so far, or kAbsent.
  ValueId gradientOf(ValueId value) const;

  /// Errors and times of what is added then go by this node's name.
  void speakFor(const Node& forward);

  ValueId call(std::string_view op, Ids inputs, Arguments arguments = {});
  ValueId add(InstructionPointer instruction, Ids inputs);
  Ids addAll(InstructionPointer instruction, int outputs, Ids inputs);

  /// A value of the same dtype and dims that keeps no memory alive.
  ValueId outlineOf(ValueId value);

  /// `terms`, which are like `result`, summed over the axes along which `value` was stretched.
  ValueId summedFor(ValueId value, ValueId terms, ValueId result);

  std::vector<Node> takeNodes() { return std::move(nodes_); }

  /// By the value that they read. Each must run as soon as that is there.
  std::unordered_map<ValueId, Node> takeOutlines() { return std::move(outlines_); }

 private:
  Graph& graph_;
  std::vector<bool> isActive_;
  bool mayBeDead_;
  std::unordered_map<ValueId, ValueId> gradients_;
  std::vector<Node> nodes_;
  std::unordered_map<ValueId, Node> outlines_;
  std::shared_ptr<const Origin> origin_;
};

}  // namespace sd::engine
