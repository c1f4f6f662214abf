// What LSTM and GRU cells do between their matrix products. Every array is dense, of float32 or
// float64, and has a row for each step and batch item. States have one step more, for their start.
#pragma once

#include <limits>

#include "ndops/ndarray.h"

namespace sd::kernels {

/// Some batch items at one step. The states that the step makes lie `batch` rows further on.
struct StepRows {
  LongType first;
  LongType count;
  LongType batch;
};

struct GateActivation {
  /// In the order of lstmLayer's codes.
  enum class Kind {
    Tanh,
    Relu,
    Sigmoid,
    Affine,
    LeakyRelu,
    ThresholdedRelu,
    ScaledTanh,
    HardSigmoid,
    Elu,
    Softsign,
    Softplus,
  };

  Kind kind;
  double alpha = 0;
  double beta = 0;
};

struct LstmCell {
  GateActivation gate = {GateActivation::Kind::Sigmoid};
  GateActivation candidate = {GateActivation::Kind::Tanh};
  GateActivation output = {GateActivation::Kind::Tanh};
  double clip = std::numeric_limits<double>::infinity();

  /// Of the four blocks in a row of sums, the input gate's is first and the output gate's last.
  int forgetBlock = 1;
  int candidateBlock = 2;
};

/// Either the values of an LSTM or their gradients.
struct LstmArrays {
  /// What the activations are applied to.
  const NDArray& sums;
  const NDArray& h;
  const NDArray& c;
};

/// Adds the peepholes' terms to the sums, and writes the next h and c. `peepholes` has the blocks
/// input, forget and output, or is empty.
void stepLstm(const LstmCell& cell, const NDArray& peepholes, LstmArrays values, StepRows rows);

/// From the gradients of the next h and c, adds to those of the sums and of the previous c.
void stepLstmBack(const LstmCell& cell, const NDArray& peepholes, LstmArrays values,
                  LstmArrays gradients, StepRows rows);

/// Both kinds of sums have the blocks reset, update and candidate.
struct GruArrays {
  const NDArray& inputSums;
  const NDArray& stateSums;
  const NDArray& h;
};

void stepGru(GruArrays values, StepRows rows);

/// From the gradient of the next h, writes those of the sums and adds to that of the previous h.
void stepGruBack(GruArrays values, GruArrays gradients, StepRows rows);

}  // namespace sd::kernels
