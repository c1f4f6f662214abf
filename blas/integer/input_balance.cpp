#include "blas/integer/input_balance.h"

#include <algorithm>
#include <cmath>

#include "blas/integer/groups.h"

namespace sd::blas {

InputBalance::InputBalance(LongType inputs) : means_(inputs, 0), gains_(inputs, 1) {}

void InputBalance::measure(LongType first, Matrix<const float> weights) {
  constexpr double kLeastGain = 1.0 / 16;
  const auto samples = static_cast<double>(weights.columns);

  for (LongType top = 0; top < weights.rows; top += kGroupInputs) {
    const LongType count = std::min<LongType>(kGroupInputs, weights.rows - top);
    double sums[kGroupInputs] = {};
    double squares[kGroupInputs] = {};
    for (LongType j = 0; j < weights.columns; ++j) {
      for (LongType k = 0; k < count; ++k) {
        const double weight = weights(top + k, j);
        sums[k] += weight;
        squares[k] += weight * weight;
      }
    }

    double variances[kGroupInputs] = {};
    double usual = 0;
    for (LongType k = 0; k < count; ++k) {
      variances[k] = std::max(squares[k] - sums[k] * sums[k] / samples, 0.0);
      usual += variances[k] / static_cast<double>(count);
    }
    if (!std::isnormal(usual)) continue;

    // With the root of the deviation, the inputs and the rest share the unevenness.
    for (LongType k = 0; k < count; ++k) {
      const double gain = std::sqrt(std::sqrt(variances[k] / usual));
      means_[first + top + k] = static_cast<float>(sums[k] / samples);
      gains_[first + top + k] = static_cast<float>(std::max(gain, kLeastGain));
    }
  }
}

void InputBalance::toRest(LongType first, Matrix<float> weights) const {
  for (LongType k = 0; k < weights.rows; ++k) {
    const float mean = means_[first + k];
    const float inverse = 1 / gains_[first + k];
    float* row = &weights(k, 0);
    for (LongType j = 0; j < weights.columns; ++j) row[j] = (row[j] - mean) * inverse;
  }
}

}  // namespace sd::blas
