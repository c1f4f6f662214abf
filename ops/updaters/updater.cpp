#include "ops/updaters/updater.h"

#include "ops/common/checks.h"

namespace sd::ops {
namespace {

/// In 16 bits the usual epsilon would be 0 and the usual decay 1, and the update NaN or nothing.
double roundedHyperparameter(DataType type, double value) {
  const double rounded = roundedTo(type, value);
  return rounded == 0 || rounded == 1 ? roundedTo(computeType(type), value) : rounded;
}

}  // namespace

UpdaterCall::UpdaterCall(Context& block, const kernels::MapKernel& formula,
                         Hyperparameters hyperparameters)
    : block_(block), formula_(formula) {
  const int arrays = formula.signature.inputs;
  for (int k = 0; k < arrays; ++k) isEmpty_ |= block.input(k).isEmpty();
  if (isEmpty_) return;

  for (int k = 1; k < arrays; ++k) {
    requireArrayLike("each state", block.input(k), "the gradient", block.input(0));
  }
  readHyperparameters(hyperparameters);
}

void UpdaterCall::readHyperparameters(Hyperparameters hyperparameters) {
  const auto count = static_cast<int>(hyperparameters.size());
  const int first = formula_.signature.inputs;
  const bool areInputs = block_.width() > first;
  const int given = areInputs ? block_.width() - first : block_.numT();
  require(given <= count, "there are {} hyperparameters, got {} as {}", count, given,
          areInputs ? "inputs" : "float arguments");

  for (int k = 0; k < count; ++k) {
    const NDArray* input = block_.optionalInput(first + k);
    if (input != nullptr) {
      require(input->shape().isScalarLike(), "input {} must be one number, got shape {}", first + k,
              input->dims());
    }
    const double value = input != nullptr ? input->e<double>(0)
                                          : block_.floatArg(k, hyperparameters[k].defaultValue);
    values_[k] = roundedHyperparameter(block_.input(0).dataType(), value);
  }
}

Status UpdaterCall::run(kernels::Constants constants) const {
  if (isEmpty_) return Status::OK;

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

void describeUpdater(OpDescription& op, std::initializer_list<UpdaterState> states,
                     Hyperparameters hyperparameters) {
  op.input("gradient").output("update");
  for (const auto [input, output] : states) op.input(input).output(output);
  for (const auto& [argument, input, defaultValue, meaning] : hyperparameters) {
    op.floatArg(argument, defaultValue).about(meaning).optionalInput(input);
  }
}

}  // namespace sd::ops
