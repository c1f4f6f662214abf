#include "formulas/erf.h"
#include "formulas/sigmoid_activations.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

struct GeluForm {
  const kernels::MapKernel* value;
  const kernels::MapKernel* gradient;
};

GeluForm geluFormOf(const Context& block) {
  static constexpr GeluForm kForms[] = {{&formula::gelu, &formula::geluGradient},
                                        {&formula::tanhGelu, &formula::tanhGeluGradient},
                                        {&formula::swish, &formula::swishGradient}};

  const LongType approximation = block.intArg(0, 0);
  require(approximation >= 0 && approximation < std::ssize(kForms),
          "approximation must be 0 (none), 1 (tanh) or 2 (sigmoid), got {}", approximation);
  return kForms[approximation];
}

kernels::FormulaCall callOf(const kernels::MapKernel& form) {
  return form.signature.constants > 0 ? formulaCall(form, {formula::kSigmoidGeluBeta})
                                      : formulaCall(form);
}

void describeApproximation(OpDescription& op) {
  op.intArg("approximation", 0).about("0: none, 1: by tanh, 2: x * sigmoid(1.702 * x)");
}

}  // namespace

CONFIGURABLE_OP_IMPL(gelu, 1, 1, true, 0, -2) {
  return mapInput(block, *geluFormOf(block).value, {formula::kSigmoidGeluBeta});
}

DECLARE_TYPES(gelu) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(gelu) {
  describeApproximation(describeMap(op, "x times the normal distribution function at x."));
  op.formula([](const Context& block) { return callOf(*geluFormOf(block).value); });
  op.gradient("gelu_bp").onnx("Gelu");
}

CONFIGURABLE_OP_IMPL(gelu_bp, 2, 1, true, 0, -2) {
  return mapGradient(block, *geluFormOf(block).gradient, {formula::kSigmoidGeluBeta});
}

DECLARE_TYPES(gelu_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(gelu_bp) {
  describeApproximation(describeMapGradient(op, "The gradient of gelu."));
  op.formula([](const Context& block) { return callOf(*geluFormOf(block).gradient); });
}

}  // namespace sd::ops
