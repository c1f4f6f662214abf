// What recurrent cells do between their matrix products. Every array is dense, of float32 or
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
  /// In the order of the ops' codes.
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
    ClampedAffine,
  };

  Kind kind;
  double alpha = 0;
  double beta = 0;

  /// The argument is first clipped to [-limit, limit].
  double limit = std::numeric_limits<double>::infinity();
};

/// Writes the next h, which is the activation of the sums.
void stepPlain(const GateActivation& f, const NDArray& sums, const NDArray& h, StepRows rows);

/// From the gradient of the next h, writes that of the sums.
void stepPlainBack(const GateActivation& f, const NDArray& sums, const NDArray& dSums,
                   const NDArray& dh, StepRows rows);

struct LstmCell {
  GateActivation gate = {GateActivation::Kind::Sigmoid};
  GateActivation candidate = {GateActivation::Kind::Tanh};
  GateActivation output = {GateActivation::Kind::Tanh};
  double clip = std::numeric_limits<double>::infinity();

  /// Of the four blocks in a row of sums, the input gate's is first.
  int forgetBlock = 1;
  int candidateBlock = 2;
  int outputBlock = 3;

  /// The forget gate is one minus the input gate, and its sums are not used.
  bool couplesGates = false;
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

struct GruCell {
  GateActivation gate = {GateActivation::Kind::Sigmoid};
  GateActivation candidate = {GateActivation::Kind::Tanh};

  /// Of the three blocks in a row of sums, the candidate's is last.
  int resetBlock = 0;
  int updateBlock = 1;

  /// The reset gate acts on h, and not on its product. The state's sums then have only the gates'
  /// blocks, and the caller adds the product of resetGru's result to the input's sums.
  bool resetsFirst = false;
};

/// Either the values of a GRU or their gradients.
struct GruArrays {
  const NDArray& inputSums;
  const NDArray& stateSums;
  const NDArray& h;
};

void stepGru(const GruCell& cell, GruArrays values, StepRows rows);

/// From the gradient of the next h, writes those of the sums and adds to that of the previous h.
void stepGruBack(const GruCell& cell, GruArrays values, GruArrays gradients, StepRows rows);

/// Writes h times the reset gate, for a cell that resets first.
void resetGru(const GruCell& cell, GruArrays values, const NDArray& resetH, StepRows rows);

/// After stepGruBack, writes the gradients of the reset gate's sums and adds to that of h.
void resetGruBack(const GruCell& cell, GruArrays values, GruArrays gradients,
                  const NDArray& dResetH, StepRows rows);

}  // namespace sd::kernels
