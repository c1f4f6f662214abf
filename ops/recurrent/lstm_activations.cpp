#include "ops/recurrent/lstm_activations.h"

namespace sd::ops::recurrent {

LstmSettings readLstmActivations(const Context& block, int firstCode) {
  using enum kernels::GateActivation::Kind;

  int nextFloat = 0;
  const auto takeFloat = [&] { return roundedTo(FLOAT32, block.floatArg(nextFloat++)); };
  const double clip = takeFloat();
  require(clip >= 0, "cell_clip must not be negative, got {}", clip);

  const auto takeActivation = [&](int index) {
    const LongType code = block.intArg(firstCode + index);
    require(code >= 0 && code <= static_cast<int>(Softplus),
            "an activation's code must be in [0, 10], got {}", code);

    kernels::GateActivation f = {static_cast<kernels::GateActivation::Kind>(code)};
    const bool hasBeta = f.kind == Affine || f.kind == ScaledTanh;
    if (hasBeta || f.kind == LeakyRelu || f.kind == ThresholdedRelu || f.kind == Elu) {
      f.alpha = takeFloat();
    }
    if (hasBeta) f.beta = takeFloat();
    return f;
  };
  return {.cell = {takeActivation(0), takeActivation(1), takeActivation(2), clipLimit(clip)}};
}

OpDescription& describeLstmActivations(OpDescription& op) {
  op.intArg("gate_act");
  op.about(
      "0 tanh, 1 relu, 2 sigmoid, 3 affine, 4 leaky relu, 5 thresholded relu, 6 scaled tanh, 7 "
      "hard sigmoid, 8 elu, 9 softsign, 10 softplus");
  op.intArg("cell_act").about("as gate_act, for the candidate");
  op.intArg("out_act").about("as gate_act, for the cell state on its way to h");
  op.floatArg("cell_clip").about("0 for none").floatArgs("activation_parameters");
  return op.about("for each activation in turn: alpha under 4, 5 and 8; alpha, beta under 3 and 6");
}

}  // namespace sd::ops::recurrent
