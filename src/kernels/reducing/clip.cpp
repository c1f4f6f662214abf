#include "kernels/reducing/clip.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "kernels/reducing/reduce.h"

namespace sd::kernels {
namespace {

/// The Euclidean norm of all of `x`, even where the squares leave the range of its dtype.
double normOf(const NDArray& x) {
  const AxisSet all = AxisSet::all(x.rankOf());
  const auto sumOfSquares = [all](const NDArray& values) {
    return reduced(Fold::SumOfSquares, values, all).e<double>(0);
  };

  // Above this, squares that underflowed cannot have mattered.
  const double tiny = x.dataType() == DOUBLE ? 0x1p-900 : 0x1p-70;
  const double plain = sumOfSquares(x);
  if (!std::isinf(plain) && !(plain < tiny)) return std::sqrt(plain);

  const auto largest = reduced(Fold::Max, formula::abs, {x}, all).e<double>(0);
  if (largest <= 0) return 0;
  if (std::isinf(largest)) return largest;

  const double scale = 1 / std::max(largest, std::numeric_limits<double>::min());
  const NDArray scaled = mapped(formula::multiply, {x, NDArray::scalar(scale)}, {}, DOUBLE);
  return std::sqrt(sumOfSquares(scaled)) / scale;
}

}  // namespace

double clipByGlobalNorm(std::span<const NDArray* const> inputs, double limit,
                        std::span<NDArray* const> outputs) {
  require(outputs.size() >= inputs.size(), "{} inputs need as many outputs, got {}", inputs.size(),
          outputs.size());

  double norm = 0;
  for (const NDArray* x : inputs) {
    // hypot lets an infinity hide a NaN.
    const double own = normOf(*x);
    norm = std::isnan(norm + own) ? norm + own : std::hypot(norm, own);
  }

  const double factor = limit / norm;
  const NDArray factorArray = NDArray::scalar(factor);
  const bool fitsFloat = std::isnormal(static_cast<float>(factor));
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    if (norm <= limit) {
      copy(*inputs[k], *outputs[k]);
    } else {
      map(formula::multiply, {*inputs[k], factorArray}, {*outputs[k]}, {},
          fitsFloat ? INHERIT : DOUBLE);
    }
  }
  return norm;
}

}  // namespace sd::kernels
