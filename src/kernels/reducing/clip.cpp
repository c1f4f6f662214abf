#include "kernels/reducing/clip.h"

#include <cmath>

#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "kernels/reducing/rescaling.h"

namespace sd::kernels {

long double globalNorm(std::span<const NDArray* const> inputs) {
  long double norm = 0;
  for (const NDArray* x : inputs) {
    if (x->isEmpty()) continue;

    const ScaledSlices whole(*x, AxisSet::all(x->rankOf()),
                             isFloat(x->dataType()) ? x->dataType() : DOUBLE);
    const long double unit = whole.units ? whole.units->e<double>(0) : 1;
    const long double own = unit * std::sqrt(whole.totals.e<double>(0));

    // hypot lets an infinity hide a NaN.
    norm = std::isnan(norm + own) ? norm + own : std::hypot(norm, own);
  }
  return norm;
}

double clipByGlobalNorm(std::span<const NDArray* const> inputs, double limit,
                        std::span<NDArray* const> outputs) {
  require(outputs.size() >= inputs.size(), "{} inputs need as many outputs, got {}", inputs.size(),
          outputs.size());

  const long double norm = globalNorm(inputs);
  const long double factor = limit / norm;
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    const NDArray& x = *inputs[k];
    if (static_cast<double>(norm) <= limit) {
      copy(x, *outputs[k]);
    } else if (std::isnormal(static_cast<float>(factor)) || factor <= 0) {
      map(formula::multiply, {x, Literal(static_cast<double>(factor))}, {*outputs[k]});
    } else {
      // The factor would underflow, so its square root is applied twice.
      const auto root = static_cast<double>(std::sqrt(factor));
      map(formula::scale, {mapped(formula::scale, {x}, {root}, DOUBLE)}, {*outputs[k]}, {root});
    }
  }
  return static_cast<double>(norm);
}

}  // namespace sd::kernels
