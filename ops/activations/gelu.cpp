#include "formulas/erf.h"
#include "formulas/sigmoid_activations.h"
#include "ndops/op.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

struct GeluForm {
  const kernels::MapKernel* value;
  const kernels::MapKernel* gradient;
};

GeluForm geluFormOf(Context& block) {
  static constexpr GeluForm kForms[] = {{&formula::gelu, &formula::geluGradient},
                                        {&formula::tanhGelu, &formula::tanhGeluGradient},
                                        {&formula::swish, &formula::swishGradient}};

  const LongType approximation = block.intArg(0, 0);
  require(approximation >= 0 && approximation < std::ssize(kForms),
          "approximation must be 0 (none), 1 (tanh) or 2 (sigmoid), got {}", approximation);
  return kForms[approximation];
}

}  // namespace

CONFIGURABLE_OP_IMPL(gelu, 1, 1, true, 0, -2) {
  return mapInput(block, *geluFormOf(block).value, {formula::kSigmoidGeluBeta});
}

DECLARE_TYPES(gelu) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(gelu) {
  op.summary(
      "x times the normal distribution function at x. Approximation 1 uses tanh, "
      "and 2 is x * sigmoid(1.702 * x).");
  op.input("x").output("y").intArg("approximation", 0);
  op.gradient("gelu_bp").onnx("Gelu");
}

CONFIGURABLE_OP_IMPL(gelu_bp, 2, 1, true, 0, -2) {
  return mapGradient(block, *geluFormOf(block).gradient, {formula::kSigmoidGeluBeta});
}

DECLARE_TYPES(gelu_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(gelu_bp) {
  op.summary("The gradient of gelu.");
  op.input("x").input("grad").output("grad_x").intArg("approximation", 0);
}

}  // namespace sd::ops
