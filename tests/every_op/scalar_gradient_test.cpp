// A gradient of rank 0 means that value at every element.
#include <algorithm>
#include <set>

#include "every_op/generic_test.h"
#include "ndops/gradient_plan.h"

namespace sd::test {
namespace {

using Source = ops::GradientPlan::Source;

constexpr double kSeed = 1.5;

/// These are not given the inputs that decide the shape of the forward output.
const std::set<std::string> kWithoutOtherShape = {
    "broadcast_to_bp",     "expose_bp",          "fill_bp",       "identity_n_bp",
    "matrix_band_part_bp", "matrix_set_diag_bp", "scatter_nd_bp", "top_k_bp"};

bool takesScalarGradient(const std::string& op) {
  return op.ends_with("_bp") && !kWithoutOtherShape.contains(op) &&
         std::ranges::any_of(opsDifferentiatedBy(op), hasOwnSamples);
}

/// The call of the gradient op, with kSeed for the gradient of each float output.
Call seededCall(const std::string& forward, const Call& forwardCall, bool asScalars) {
  const Arrays outputs = runAll(forward, forwardCall);
  const ops::GradientPlan plan =
      ops::planGradient(opNamed(forward), static_cast<int>(forwardCall.inputs.size()),
                        static_cast<int>(outputs.size()));

  Call call = forwardCall;
  call.inputs.clear();
  for (const auto [kind, index] : plan.inputs) {
    const NDArray& model = kind == Source::Kind::Input ? forwardCall.inputs[index] : outputs[index];
    if (kind != Source::Kind::OutputGradient || !isFloat(model.dataType()) || model.isEmpty()) {
      call.inputs.push_back(model.dup());
    } else {
      call.inputs.emplace_back(asScalars ? Shape::scalar(model.dataType()) : model.shape().dense());
      call.inputs.back().assign(kSeed);
    }
  }
  return call;
}

GENERIC_TEST(BroadcastsScalarGradient, takesScalarGradient) {
  for (const std::string& forward : opsDifferentiatedBy(op)) {
    for (const Sample& sample : samplesOf(forward, kUsualSize, DOUBLE)) {
      SCOPED_TRACE(forward + ", " + textOf(sample.call));
      const std::optional<Arrays> expected = tryRun(op, seededCall(forward, sample.call, false));
      if (expected)
        expectAlike(runAll(op, seededCall(forward, sample.call, true)), *expected, sample);
    }
  }
}

}  // namespace
}  // namespace sd::test
