#include "ops/updaters/updater.h"

#include "kernels/operand_checks.h"

namespace sd::ops {

UpdaterCall::UpdaterCall(Context& block, const kernels::MapKernel& formula, int hyperparameters)
    : block_(block), formula_(formula) {
  const int arrays = formula.signature.inputs;
  for (int k = 0; k < arrays; ++k) isIdle_ = isIdle_ || block.input(k).isEmpty();
  if (isIdle_) return;

  for (int k = 1; k < arrays; ++k) {
    kernels::requireArrayLike("each state", block.input(k), "the gradient", block.input(0));
  }
  readHyperparameters(hyperparameters);
}

void UpdaterCall::readHyperparameters(int count) {
  const int first = formula_.signature.inputs;
  const bool areInputs = block_.width() > first;
  const int given = areInputs ? block_.width() - first : block_.numT();
  require(given == count, "{} hyperparameters are needed, got {} as {}", count, given,
          areInputs ? "inputs" : "float arguments");

  for (int k = 0; k < count; ++k) {
    const NDArray* input = block_.optionalInput(first + k);
    if (input != nullptr) {
      require(input->shape().isScalarLike(), "input {} must be one number, got shape {}", first + k,
              input->dims());
    }
    const double value = input != nullptr ? input->e<double>(0) : block_.floatArg(k);
    values_[k] = roundedTo(block_.input(0).dataType(), value);
  }
}

Status UpdaterCall::run(kernels::Constants constants) const {
  if (isIdle_) return Status::OK;

  const int arrays = formula_.signature.inputs;
  Operands::Entry inputs[kMaxOperands];
  Operands::Entry outputs[kMaxOperands];
  for (int k = 0; k < arrays; ++k) {
    inputs[k] = block_.input(k);
    outputs[k] = block_.output(k);
  }
  kernels::map(formula_, {inputs, arrays}, {outputs, arrays}, constants);
  return Status::OK;
}

void describeUpdater(OpDescription& op, std::initializer_list<UpdaterNames> states,
                     std::initializer_list<UpdaterNames> hyperparameters) {
  op.input("gradient").output("update");
  for (const auto [input, output] : states) op.input(input).output(output);
  for (const auto [argument, input] : hyperparameters) {
    op.optionalFloatArg(argument).optionalInput(input);
  }
}

}  // namespace sd::ops
