#include "formulas/activations.h"
#include "formulas/clipping.h"
#include "kernels/elementwise/unary.h"
#include "kernels/reducing/clip.h"
#include "ops/declarable/helpers/legacy_helpers.h"
#include "ops/declarable/helpers/transforms.h"

namespace sd::ops::helpers {

void seluDerivative(LaunchContext* /*context*/, const NDArray* input, const NDArray* gradient,
                    const NDArray* output) {
  require(input != nullptr && gradient != nullptr && output != nullptr, "an array is null");
  kernels::map(formula::seluGradient, {*input, kernels::gradientFor(*input, *gradient)}, {*output});
}

void clipByValue(LaunchContext* /*context*/, const NDArray& input, double low, double high,
                 const NDArray& output) {
  const DataType type = input.dataType();
  kernels::map(formula::clip, {input, NDArray::scalar(low, type), NDArray::scalar(high, type)},
               {output});
}

void clipByGlobalNorm(LaunchContext* /*context*/, const std::vector<NDArray*>& inputs, double limit,
                      memory::Workspace* /*workspace*/, const std::vector<NDArray*>& outputs,
                      bool /*inplace*/) {
  require(outputs.size() > inputs.size(), "{} inputs need {} outputs, got {}", inputs.size(),
          inputs.size() + 1, outputs.size());
  outputs[inputs.size()]->p(0, kernels::clipByGlobalNorm(inputs, limit, outputs));
}

}  // namespace sd::ops::helpers
