// The gradient of a pure call, as other calls.
#pragma once

#include "engine/reverse/reverse_graph.h"

namespace sd::engine {

/// Which gradients one call of a gradient op is to give.
struct GradientChoice {
  /// Forward inputs, in rising order. The op is asked to skip the others, if it has a bool
  /// "skip_NAME" for them.
  std::vector<int> wanted;

  /// Forward inputs of which it then reads only the shape.
  std::vector<int> outlined = {};
};

/// By the gradient op that the call's op declares.
void callGradientOp(ReverseGraph& graph, const Node& node, const GradientChoice& choice);

/// By a rule that does less work, or gives calls that fuse or are views. False if none applies.
bool applyGradientRule(ReverseGraph& graph, const Node& node);

}  // namespace sd::engine
