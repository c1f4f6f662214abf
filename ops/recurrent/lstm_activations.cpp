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
  op.intArg("gate_act").intArg("cell_act").intArg("out_act");
  return op.floatArg("cell_clip").floatArgs("activation_parameters");
}

}  // namespace sd::ops::recurrent
