#pragma once

#include "engine/graph.h"

namespace sd::engine {

/// Stands for a reverse pass while the forward pass is being recognised. Its inputs are each
/// objective followed by its weights or kAbsent, and then the wanted values, which must be inputs
/// of the graph or come from taps. Its outputs are their gradients, which are absent where nothing
/// flows, and a barrier that all results must wait for.
class PendingGradients final : public Instruction {
 public:
  explicit PendingGradients(int objectives) : objectives_(objectives) {}

  std::string_view name() const override { return "gradients"; }
  void run(Operands operands, Session& session) const override;

  int objectives() const { return objectives_; }

 private:
  int objectives_;
};

/// Puts ordinary nodes in the place of each PendingGradients, and drops the taps. Gives the number
/// of GraphRun's records that a run needs. Throws if an op on the way has no gradient.
int expandGradients(Graph& graph);

}  // namespace sd::engine
