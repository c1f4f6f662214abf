// One direction of a GRU, whose reset gate acts before or after the product with the state.
#pragma once

#include "ops/recurrent/recurrence.h"

namespace sd::ops::recurrent {

struct GruGradients {
  Layer layer;
  NDArray stateBias;
};

/// Runs on construction.
class Gru : public Recurrence {
 public:
  /// `stateBias` is added to the product with the state. It may be left out, and must be if the
  /// cell resets first.
  explicit Gru(const Layer& layer, const kernels::GruCell& cell = {}, Window window = {},
               const NDArray& stateBias = {});

  /// Either gradient may be left out.
  GruGradients differentiate(const NDArray& dSequence, const NDArray& dLast = {}) const;

 private:
  kernels::GruArrays values() const { return {sums(), products_, h()}; }
  void runResettingFirst();

  kernels::GruCell cell_;
  NDArray products_;

  // Of a cell that resets first.
  NDArray candidateWeights_;
  NDArray resetH_;
};

}  // namespace sd::ops::recurrent
