// One direction of an RNN without gates.
#pragma once

#include "ops/recurrent/recurrence.h"

namespace sd::ops::recurrent {

/// Runs on construction.
class PlainRnn : public Recurrence {
 public:
  PlainRnn(const Layer& layer, Window window,
           const kernels::GateActivation& activation = {kernels::GateActivation::Kind::Tanh})
      : Recurrence(layer, std::move(window)), activation_(activation) {
    run(sums(), {h()},
        [&](kernels::StepRows rows) { kernels::stepPlain(activation_, sums(), h(), rows); });
  }

  Layer differentiate(const NDArray& dSequence, const NDArray& dLast) const {
    const NDArray dh = gradientsOf(h().sizeAt(-1), dSequence, dLast);
    const NDArray dSums = sums().like();
    runBack(dSums, {dh}, [&](kernels::StepRows rows) {
      kernels::stepPlainBack(activation_, sums(), dSums, dh, rows);
    });
    return gradients(dSums, dSums, dh);
  }

 private:
  kernels::GateActivation activation_;
};

}  // namespace sd::ops::recurrent
