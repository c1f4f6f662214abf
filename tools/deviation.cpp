#include "tools/deviation.h"

#include <cmath>

#include "bindings/common/conversion.h"

namespace ndops::cli {

std::optional<Deviation> deviationOf(const Array& result, const Array& exact) {
  if (ndops_array_dtype(exact.get()) == NDOPS_UTF8) return std::nullopt;
  if (extentsOf(result) != extentsOf(exact)) return Deviation{HUGE_VAL, HUGE_VAL};

  const Array wideResult = converted(result, NDOPS_FLOAT64);
  const Array wideExact = converted(exact, NDOPS_FLOAT64);
  const auto* got = static_cast<const double*>(ndops_array_data(wideResult.get()));
  const auto* wanted = static_cast<const double*>(ndops_array_data(wideExact.get()));
  const std::int64_t count = ndops_array_size(exact.get());

  double squaredError = 0;
  double squaredNorm = 0;
  double largest = 0;
  for (std::int64_t k = 0; k < count; ++k) {
    if (std::isfinite(wanted[k])) squaredNorm += wanted[k] * wanted[k];
    if (got[k] == wanted[k] || (std::isnan(got[k]) && std::isnan(wanted[k]))) continue;

    const double difference = std::abs(got[k] - wanted[k]);
    squaredError += difference * difference;
    if (difference > largest || std::isnan(difference)) largest = difference;
  }
  return Deviation{squaredError == 0 ? 0 : std::sqrt(squaredError / squaredNorm), largest};
}

}  // namespace ndops::cli
